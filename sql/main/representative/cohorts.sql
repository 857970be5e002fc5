-- One row per scope, attribute and value: a group of users, to compare with the other groups.
-- Users without a value for the attribute are in none of its groups.
-- key: scope, attribute, value
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    attribute,  -- An attribute that was named when loading, such as country.
    value,  -- The value that these users share.
    count(*) AS users,  -- Users with that value who hold any item in the scope.
    avg(is_identifiable::INTEGER) AS identifiable_share,  -- Share whose items nobody else holds all of.
    avg((is_identifiable OR within.user_key IS NOT NULL)::INTEGER) AS identifiable_within_share,  -- The same, counting only the others in this group.
    avg(items) AS mean_items,  -- Mean items in a collection.
    avg(greedy_size) AS mean_greedy_size,  -- Mean items in a greedy fingerprint, among all users.
    avg(random_size) AS mean_random_size,  -- Mean items that it takes in a random order.
    avg(minimum_size) AS mean_minimum_size,  -- Mean items in a smallest fingerprint.
    avg(mainstreaminess) AS mean_mainstreaminess,  -- Mean of taste_measures.mainstreaminess.
    avg(breadth) AS mean_breadth  -- Mean of taste_measures.breadth; null until the scope has embeddings.
FROM tastedb_core.identifiability
JOIN tastedb_core.user_attributes USING (user_key)
LEFT JOIN tastedb_core.identifiable_within AS within USING (scope, user_key, attribute)
LEFT JOIN tastedb_core.mainstreaminess USING (scope, user_key)
LEFT JOIN tastedb_core.breadths USING (scope, user_key)
GROUP BY scope, attribute, value
