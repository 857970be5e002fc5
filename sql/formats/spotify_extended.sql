-- Spotify's extended streaming history. `skipped` says nothing that `ms_played` does not.
-- `ts` is the end of a play, but for one made offline it is when the device next synced.
-- listens: has ts, ms_played, master_metadata_track_name; zone UTC
-- listens: has ts, ms_played, episode_name; zone UTC
SELECT
    coalesce("master_metadata_album_artist_name", "episode_show_name", "audiobook_title") AS artist,
    "master_metadata_album_album_name" AS album,
    coalesce("master_metadata_track_name", "episode_name", "audiobook_chapter_title") AS song,
    "ts" AS time,
    "ms_played" AS ms_played,
    "ms_played" AS ms_before_time,
    CASE WHEN try_cast("offline" AS BOOLEAN) THEN try_cast("offline_timestamp" AS DOUBLE) END AS offline_time,
    try_cast("incognito_mode" AS BOOLEAN) IS true AS is_private,
    CASE
        WHEN "master_metadata_track_name" IS NOT NULL THEN NULL
        WHEN coalesce("episode_name", "spotify_episode_uri") IS NOT NULL THEN 'podcast'
        WHEN coalesce("audiobook_title", "audiobook_uri") IS NOT NULL THEN 'audiobook'
    END AS set_aside
FROM records
