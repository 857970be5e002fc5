-- The CSV and JSON of lastfmstats.com.
-- listens: has Artist, Track, Date; opens (?i)(^|\t)Date#
-- listens: has username, scrobbles; rows scrobbles
SELECT
    "artist" AS artist,
    "album" AS album,
    "track" AS song,
    "date" AS time
FROM records
