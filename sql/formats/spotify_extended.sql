-- Spotify's extended streaming history. `skipped` says nothing that `ms_played` does not.
-- listens: has ts, ms_played, master_metadata_track_name; zone UTC
-- listens: has ts, ms_played, episode_name; zone UTC
SELECT
    "master_metadata_album_artist_name" AS artist,
    "master_metadata_album_album_name" AS album,
    "master_metadata_track_name" AS song,
    "ts" AS time,
    "ms_played" AS ms_played,
    "ms_played" AS ms_before_time,
    try_cast("incognito_mode" AS BOOLEAN) IS true AS is_private,
    CASE
        WHEN "master_metadata_track_name" IS NOT NULL THEN NULL
        WHEN coalesce("episode_name", "spotify_episode_uri") IS NOT NULL THEN 'podcast'
        WHEN coalesce("audiobook_title", "audiobook_uri") IS NOT NULL THEN 'audiobook'
    END AS set_aside
FROM records
