-- Deezer's workbook, in which `None` is null and a time of -1 is unknown.
-- Rows with one song and `Date` are one play: given the start of the longest, they are duplicates.
-- listens: has Song Title, Artist, Listening Time, Date
SELECT
    nullif("Artist", 'None') AS artist,
    nullif("Album Title", 'None') AS album,
    nullif("Song Title", 'None') AS song,
    "Date" AS time,
    "Listening Time" AS seconds_played,
    max(try_cast("Listening Time" AS DOUBLE)) OVER (
        PARTITION BY "Artist", "Song Title", nullif("Date", 'None')
    ) AS seconds_before_time
FROM records;

-- likes: has Song Title; named favoriteSong
SELECT
    nullif(coalesce("Artists", "Artist"), 'None') AS artist,
    nullif("Album Title", 'None') AS album,
    nullif("Song Title", 'None') AS song
FROM records;

-- likes: has Album Title, Artist; named favoriteAlbum
SELECT
    nullif("Artist", 'None') AS artist,
    nullif("Album Title", 'None') AS album
FROM records;

-- likes: has Artist, Link; named favoriteArtist
SELECT
    nullif("Artist", 'None') AS artist
FROM records
