-- The .scrobbler.log of Rockbox and other players. Unless the log says UTC, its seconds since 1970
-- are by the player's own clock.
-- listens: columns artist, album, song, number, length, rating, time, mbid?; opens ^#TZ/UTC; quotes bare; zone UTC
-- listens: columns artist, album, song, number, length, rating, time, mbid?; opens ^#AUDIOSCROBBLER/|^([^\t\n]*\t){4}\d+\t[LS]\t\d+; quotes bare
SELECT
    "artist" AS artist,
    "album" AS album,
    "song" AS song,
    coalesce(from_epoch(try_cast("time" AS BIGINT))::VARCHAR, "time") AS time,
    upper(trim("rating")) = 'S' AS is_skipped
FROM records
WHERE coalesce("rating", '') NOT LIKE '#%'
