-- Last.fm's own archive, as JSON or TSV. Only a file's name says what its tracks are.
-- nothing: has timestamp.unixtimestamp; named ^(banned|skipped); because these tracks are not plays or likes
-- nothing: has ISO time, unixtime; named ^(banned|skipped); because these tracks are not plays or likes
-- likes: has timestamp.unixtimestamp; named loved
-- likes: has ISO time, unixtime; named loved
-- listens: has timestamp.unixtimestamp
-- listens: has ISO time, unixtime
SELECT
    coalesce("track.artist.name", "artist name") AS artist,
    "album.name" AS album,
    "album.artist.name" AS album_artist,
    "track.name" AS song,
    coalesce("timestamp.unixtimestamp", "unixtime") AS time
FROM records
