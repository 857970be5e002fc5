-- The CSV of ghan's Last.fm exporter.
-- likes: has uts, utc_time, artist, track; named loved; zone UTC
-- listens: has uts, utc_time, artist, track; zone UTC
SELECT
    "artist" AS artist,
    "album" AS album,
    "track" AS song,
    "uts" AS time
FROM records
