-- One row per user and song listened to.
SELECT DISTINCT user_key, song_key AS item_key FROM tastedb_core.listens WHERE song_key IS NOT NULL
