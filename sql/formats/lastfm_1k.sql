-- Òscar Celma's Last.fm 1K data set. It is no personal export, so its ids are kept.
-- listens: columns user_id, time, artist_id, artist, song_id, song; opens ^user_\d+\t\d{4}-\S+Z\t; quotes bare
SELECT
    "user_id" AS user_id,
    "artist_id" AS artist_id,
    "artist" AS artist,
    "song_id" AS song_id,
    "song" AS song,
    "time" AS time
FROM records
