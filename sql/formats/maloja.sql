-- Maloja's export, in which `duration` is the time played and `length` the track's.
-- listens: has maloja, scrobbles; rows scrobbles
-- listens: has scrobbles.track.artists; rows scrobbles
SELECT
    "track.artists.0" AS artist,
    "track.album.albumtitle" AS album,
    "track.album.artists.0" AS album_artist,
    "track.title" AS song,
    "time" AS time,
    "duration" AS seconds_played
FROM records
