-- The plays that another format may also have recorded, numbered from 0, fullest record first.
WITH mixed_users AS (
    SELECT user_key
    FROM (SELECT DISTINCT user_key, file_id, format FROM tastedb_core.stored_plays)
    GROUP BY user_key
    HAVING min(format) < max(format)
)
SELECT
    row_number() OVER (
        ORDER BY fullness DESC, ms_played DESC, is_private DESC, is_skipped DESC, format, started_at
    ) - 1 AS place,
    user_key,
    play_id,
    item_key,
    epoch_us(started_at) AS started_us,
    format
FROM tastedb_core.stored_plays
SEMI JOIN mixed_users USING (user_key)
ANTI JOIN repeats USING (play_id)
WHERE has_time_of_day
