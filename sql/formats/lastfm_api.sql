-- Pages of Last.fm's API, singly or in an array, with or without their wrapper.
-- Without it, loved tracks are those with neither an album nor the `loved` flag of a scrobble.
-- likes: has lovedtracks; rows lovedtracks.track
-- likes: has track.artist.name, track.date.uts; lacks track.album, track.loved, track.artist.#text; rows track
-- likes: has name, artist.name, date.uts; lacks album, loved, artist.#text
SELECT
    "artist.name" AS artist,
    "name" AS song,
    "date.uts" AS time
FROM records;

-- listens: has recenttracks; rows recenttracks.track
-- listens: has track.name, track.artist.#text; rows track
-- listens: has track.name, track.date.uts; rows track
-- listens: has name, artist.#text, date.uts
-- listens: has name, artist.name, date.uts
-- nothing: has error, message; because it is an error message, with no data
SELECT
    coalesce("artist.#text", "artist.name") AS artist,
    "album.#text" AS album,
    "name" AS song,
    "date.uts" AS time,
    CASE WHEN "@attr.nowplaying" = 'true' THEN 'now playing' END AS set_aside
FROM records
