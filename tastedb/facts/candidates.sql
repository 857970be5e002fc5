-- The plays that another format may also have recorded, numbered from 0, fullest record first.
SELECT
    row_number() OVER (
        ORDER BY fullness DESC, ms_played DESC, is_private DESC, is_skipped DESC, format, started_at
    ) - 1 AS place,
    user_key,
    play_id,
    item_key,
    epoch_us(started_at) AS started_us,
    format
FROM stored_plays
SEMI JOIN mixed_users USING (user_key)
ANTI JOIN repeats USING (play_id)
WHERE has_time_of_day
