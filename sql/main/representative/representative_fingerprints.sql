-- One row per item of a representative fingerprint: a few items that stand for a whole collection.
-- key: scope, method, user_id, item_id
WITH picks AS (
    SELECT 'kmedoids' AS method, * FROM tastedb_core.kmedoids_picks
    UNION ALL
    SELECT 'random', * FROM tastedb_core.random_picks
    UNION ALL
    SELECT 'coverage', * FROM tastedb_core.coverage_picks
    UNION ALL
    SELECT 'unique', * FROM tastedb_core.unique_picks
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- kmedoids, random, coverage, or unique (the greedy unique fingerprint).
    user_id,  -- The user's id.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    artist,  -- The name of the item's artist.
    weight  -- How many of its nearest neighbours the item predicts.
FROM picks
JOIN tastedb_core.users USING (user_key)
JOIN tastedb_core.catalogue USING (item_key)
