-- One row per scope, user and item that the user holds there: the set that stands for them.
-- as: view
SELECT 'liked_artists' AS scope, user_key, item_key FROM tastedb_core.likes WHERE level = 'artist'
UNION ALL
SELECT 'liked_albums', user_key, item_key FROM tastedb_core.likes WHERE level = 'album'
UNION ALL
SELECT 'liked_songs', user_key, item_key FROM tastedb_core.likes WHERE level = 'song'
UNION ALL
SELECT 'liked_items', user_key, item_key FROM tastedb_core.likes WHERE level = 'item'
UNION ALL
SELECT scope::VARCHAR, user_key, item_key FROM tastedb_core.streamed
