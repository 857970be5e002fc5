-- One row per scope, user and item that the user holds there: the set that stands for them.
-- key: scope, user_id, item_id
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    user_id,  -- Who holds the item.
    item_id,  -- The item's id.
    item_name  -- The item's name.
FROM tastedb_core.holdings
JOIN tastedb_core.users USING (user_key)
JOIN tastedb_core.catalogue USING (item_key)
