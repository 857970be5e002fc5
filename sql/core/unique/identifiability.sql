-- One row per scope and user: the crowd of their whole collection, and their fingerprints' sizes.
-- A fingerprint ends at the one position whose crowd is 1.
-- key: scope, user_key
-- per: scope
WITH sizes AS (
    SELECT
        user_key,
        max(position) FILTER (method = 'greedy') AS greedy_size,
        max(position) FILTER (method = 'random') AS random_size,
        max(position) FILTER (method = 'minimum') AS minimum_size,
        bool_or(is_proven) FILTER (method = 'minimum') AS is_proven
    FROM tastedb_core.unique_items
    WHERE crowd = 1
    GROUP BY user_key
)

SELECT user_key, items, crowd, crowd = 1 AS is_identifiable, sizes.* EXCLUDE (user_key)
FROM tastedb_core.scope_users
JOIN tastedb_core.crowds USING (user_key)
LEFT JOIN sizes USING (user_key)
ORDER BY user_key
