-- One row per play, however often it was loaded, and why it does not count as a listen. Only steps
-- may read this view: other programs have no value for the setting.
-- per: user
-- as: view
SELECT
    user_key,
    started_at,
    has_time_of_day,
    song_key,
    artist_key,
    album_key,
    genre_key,
    ms_played,
    file_id,
    CASE
        WHEN is_excluded THEN 'excluded'
        WHEN is_private THEN 'private'
        WHEN ms_played < 1000 * getvariable('min_play_seconds')::DOUBLE THEN 'short'
        WHEN ms_played IS NULL AND is_skipped THEN 'skipped'
    END::ENUM('excluded', 'private', 'short', 'skipped') AS not_counted,
    coalesce(weight, 1) AS weight
FROM tastedb_raw.plays
JOIN tastedb_core.mention_keys USING (mention_key)
WHERE ended_by IS NULL AND play_id NOT IN (SELECT play_id FROM tastedb_core.duplicate_plays)
