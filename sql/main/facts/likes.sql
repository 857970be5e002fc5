-- One row per user and liked item.
-- key: user_id, level, item_id
SELECT
    user_id,  -- Who likes the item.
    items.level,  -- artist, album, song, or item for anything else.
    item_id,  -- The item's id within its level.
    item_name,  -- The item's name.
    liked_at,  -- When it was first liked, in UTC; null if unknown.
    weight  -- The count, rating or time that was loaded beside the like; null without one.
FROM tastedb_core.likes AS likes
JOIN tastedb_core.users AS users USING (user_key)
JOIN tastedb_core.items AS items USING (item_key)
