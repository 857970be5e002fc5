-- Likes as period 0 and streams as period 1, if there are both.
SELECT 0 AS period, user_key, item_key
FROM tastedb_core.likes
WHERE level = $level AND EXISTS (FROM tastedb_core.listens)
UNION ALL
SELECT DISTINCT 1, user_key, if($level = 'song', song_key, artist_key)
FROM tastedb_core.listens
WHERE EXISTS (FROM tastedb_core.likes WHERE level = $level)
