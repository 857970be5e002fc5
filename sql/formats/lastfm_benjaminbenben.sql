-- Last.fm to CSV, by benjaminbenben. It has no header unless its owner added one.
-- listens: columns artist, album, song, time; opens ^([^\t\n]*\t){3}\d\d? [A-Z][a-z]{2} \d{4},? \d\d:\d\d$; zone UTC
SELECT
    "artist" AS artist,
    "album" AS album,
    "song" AS song,
    "time" AS time,
    CASE WHEN coalesce(trim("time"), '') = '' THEN 'now playing' END AS set_aside
FROM records
