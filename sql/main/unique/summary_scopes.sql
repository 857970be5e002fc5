-- One row per scope: how many users their items single out, and how few items it takes.
-- key: scope
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    count(*) AS users,  -- Users who hold any item.
    median(items) AS median_items,  -- Items in the median collection.
    count(*) FILTER (is_identifiable) AS identifiable,  -- Users whose items nobody else holds all of.
    identifiable / count(*) AS identifiable_share,  -- Their share of the users.
    avg(greedy_size) AS mean_greedy_size,  -- Mean items in a greedy fingerprint.
    avg(random_size) AS mean_random_size,  -- Mean items that it takes in a random order.
    avg(minimum_size) AS mean_minimum_size  -- Mean items in a smallest fingerprint.
FROM tastedb_core.identifiability
GROUP BY scope
