-- Adds the plays that repeat a longer one with the same format, user, song and start.
-- Plays without a time of day are distinct within a file: the nth of a song on a date repeats
-- only the nth in another file.
-- inputs: simultaneous, duplicates
INSERT INTO duplicates
WITH suspects AS NOT MATERIALIZED (
    SELECT *
    FROM (FROM ($plays) SEMI JOIN simultaneous ON slot = hash(user_key, started_at))
    JOIN tastedb_raw.files USING (file_id)
    JOIN ($songs) USING (mention_key)
),
numbered AS (
    SELECT *, 0 AS nth FROM suspects WHERE has_time_of_day
    UNION ALL
    SELECT *, row_number() OVER (
        PARTITION BY file_id, user_key, item_key, started_at
        ORDER BY ms_played DESC, details DESC, is_private DESC, is_skipped, tie_breaker
    )
    FROM suspects
    WHERE NOT has_time_of_day
)
SELECT user_key, play_id
FROM numbered
QUALIFY row_number() OVER (
    PARTITION BY user_key, item_key, started_at, nth, if(has_time_of_day, format, NULL)
    ORDER BY ms_played DESC, details DESC, is_private DESC, is_skipped, tie_breaker, format
) > 1
