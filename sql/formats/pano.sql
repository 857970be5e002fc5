-- Pano Scrobbler's log. `timeHuman` is local time, and `durationMs` a track's length.
-- listens: has timeMs, timeHuman, artist, track
SELECT
    "artist" AS artist,
    "album" AS album,
    "albumArtist" AS album_artist,
    "track" AS song,
    "timeMs" AS time,
    CASE WHEN lower(trim("event")) NOT IN ('scrobble', '') THEN 'not a scrobble' END AS set_aside
FROM records
