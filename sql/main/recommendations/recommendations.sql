-- One row per scope, user and one of the 20 items that `tastedb recommend` gives them.
-- `tastedb refresh --only recommendations` builds it.
-- key: scope, user_id, rank
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    user_id,  -- The user's id.
    rank::INTEGER AS rank,  -- 1 for the best.
    item.item_id,  -- The id of an item that the user neither likes nor has streamed.
    item.item_name,  -- The item's name.
    if(item.level = 'artist', NULL, item.artist) AS artist,  -- The artist of a song or an album.
    score / 1e5 AS score,  -- The sum of the held items' weights for it; null for a popular item that fills up the list.
    near.item_id AS near_id,  -- The id of the held item that adds most to the score.
    near.item_name AS near_name  -- That item's name.
FROM tastedb_core.recommended_items
JOIN tastedb_core.users USING (user_key)
JOIN tastedb_core.catalogue AS item USING (item_key)
LEFT JOIN tastedb_core.catalogue AS near ON near.item_key = near_key
