-- YourLibrary.json in Spotify's account data. Its shows, episodes and bans are not likes.
-- likes: has tracks, albums; rows tracks
-- likes: has bannedTracks; rows tracks
SELECT
    "artist" AS artist,
    "album" AS album,
    "track" AS song
FROM records;

-- likes: has tracks, albums; rows albums
-- likes: has bannedTracks; rows albums
SELECT
    "artist" AS artist,
    "album" AS album
FROM records;

-- likes: has tracks, albums; rows artists
-- likes: has bannedTracks; rows artists
SELECT
    "name" AS artist
FROM records
