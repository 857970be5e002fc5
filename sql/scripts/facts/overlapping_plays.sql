-- The plays that another format may also have recorded, numbered from 0, fullest record first.
-- A record of a private session comes before all, so that the play stays private.
-- inputs: duplicates
-- results: overlapping
CREATE OR REPLACE TEMP TABLE overlapping AS
WITH mixed_users AS (
    SELECT user_key
    FROM (SELECT DISTINCT user_key, file_id FROM ($plays))
    JOIN tastedb_raw.files USING (file_id)
    GROUP BY user_key
    HAVING min(format) < max(format)
)
SELECT
    row_number() OVER (
        ORDER BY
            is_private DESC, details + (ms_played IS NOT NULL)::TINYINT DESC, ms_played DESC,
            is_skipped DESC, format, started_at
    ) - 1 AS place,
    user_key,
    play_id,
    item_key,
    epoch_us(started_at) AS started_us,
    format
FROM ($plays)
SEMI JOIN mixed_users USING (user_key)
ANTI JOIN duplicates USING (play_id)
JOIN ($songs) USING (mention_key)
JOIN tastedb_raw.files USING (file_id)
WHERE has_time_of_day;
