-- ListenBrainz's Parquet dump of many users.
-- listens: has user_id, listened_at, artist_name, recording_name, recording_msid; zone UTC
SELECT
    "user_id" AS user_id,
    "artist_name" AS artist,
    "release_name" AS album,
    "recording_name" AS song,
    "listened_at" AS time
FROM records
