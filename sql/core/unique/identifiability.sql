-- One row per scope and user: the crowd of their whole collection, and their fingerprints' sizes.
-- A fingerprint ends at the one position whose crowd is 1.
-- key: scope, user_key
-- per: scope
SELECT
    scope,
    user_key,
    scope_users.items,
    crowds.crowd,
    crowds.crowd = 1 AS is_identifiable,
    greedy.position AS greedy_size,
    random.position AS random_size,
    minimum.position AS minimum_size,
    CASE WHEN crowds.crowd = 1 THEN unproven_minima.user_key IS NULL END AS is_proven
FROM tastedb_core.scope_users
JOIN tastedb_core.crowds USING (scope, user_key)
LEFT JOIN (FROM tastedb_core.greedy_items WHERE crowd = 1) AS greedy USING (scope, user_key)
LEFT JOIN (FROM tastedb_core.random_items WHERE crowd = 1) AS random USING (scope, user_key)
LEFT JOIN (FROM tastedb_core.minimum_items WHERE crowd = 1) AS minimum USING (scope, user_key)
LEFT JOIN tastedb_core.unproven_minima USING (scope, user_key)
ORDER BY scope, user_key
