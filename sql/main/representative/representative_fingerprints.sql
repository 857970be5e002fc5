-- One row per item of a representative fingerprint: a few items that stand for a whole collection.
-- key: scope, method, user_id, item_id
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    user_id,  -- The user's id.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    artist,  -- The name of the item's artist.
    weight  -- How many of its nearest neighbours the item predicts.
FROM tastedb_core.representative_items
JOIN tastedb_core.users USING (user_key)
JOIN tastedb_core.catalogue USING (item_key)
WHERE NOT is_control
