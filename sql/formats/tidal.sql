-- streaming.csv in Tidal's data export. `entry_date` is when the player reported the end of a play.
-- listens: has artist_name, track_title, entry_date, stream_duration_ms; zone UTC
SELECT
    nullif("artist_name", 'null') AS artist,
    nullif(coalesce("album_title", "album_name"), 'null') AS album,
    nullif("track_title", 'null') AS song,
    "entry_date" AS time,
    "stream_duration_ms" AS ms_played,
    "stream_duration_ms" AS ms_before_time,
    nullif("time_zone", 'null') AS timezone,
    CASE WHEN "product_type" ILIKE '%video%' THEN 'video' END AS set_aside
FROM records
