-- Streams, with each local month as a period.
SELECT DISTINCT
    12 * year(local_time) + month(local_time) AS period,
    user_key,
    if($level = 'song', song_key, artist_key) AS item_key
FROM tastedb_core.listens
WHERE local_time IS NOT NULL
