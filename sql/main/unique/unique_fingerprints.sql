-- One row per item of a unique fingerprint: items that only one user holds all of.
-- key: scope, method, user_id, position
WITH fingerprints AS (
    SELECT 'greedy' AS method, * FROM tastedb_core.greedy_items
    UNION ALL
    SELECT 'random', * FROM tastedb_core.random_items
    UNION ALL
    SELECT 'minimum', * FROM tastedb_core.minimum_items
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- greedy, random or minimum.
    user_id,  -- The user's id.
    position,  -- The item's place in the fingerprint, from 1.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    artist,  -- The name of the item's artist.
    crowd  -- Users who hold all the items up to this one. At the last position it is 1.
FROM fingerprints
JOIN tastedb_core.users USING (user_key)
JOIN tastedb_core.catalogue USING (item_key)
