-- One row per item of a unique fingerprint: items that only one user holds all of.
-- key: scope, method, user_id, position
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was found, such as greedy.
    user_id,  -- The user's id.
    position,  -- The item's place in the fingerprint, from 1.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    artist,  -- The name of the item's artist.
    crowd  -- Users who hold all the items up to this one. At the last position it is 1.
FROM tastedb_core.unique_items
JOIN tastedb_core.users USING (user_key)
JOIN tastedb_core.catalogue USING (item_key)
