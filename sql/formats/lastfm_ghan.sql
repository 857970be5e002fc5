-- The CSV of ghan's Last.fm exporter. Its file names end in the user's, which may be any word.
-- likes: has uts, utc_time, artist, track; named ^(?!scrobbles).*(?<![a-z])loved; zone UTC
-- listens: has uts, utc_time, artist, track; zone UTC
SELECT
    "artist" AS artist,
    "album" AS album,
    "track" AS song,
    "uts" AS time
FROM records
