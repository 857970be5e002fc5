-- One row per user, period and value of any feature, with the listens that have it.
-- per: user
WITH monthly AS MATERIALIZED (
    SELECT
        user_key,
        date_trunc('month', local_time)::DATE AS month,
        -- A row is grouped by one feature, and has nulls for the others.
        coalesce(song_key, artist_key, album_key, genre_key, weekday_key, time_slot_key)
            AS value_key,
        sum(weight)::BIGINT AS listens
    FROM tastedb_core.profile_listens
    GROUP BY
        user_key,
        month,
        GROUPING SETS (song_key, artist_key, album_key, genre_key, weekday_key, time_slot_key)
    HAVING value_key IS NOT NULL
)
SELECT user_key, month, value_key, listens FROM monthly WHERE month IS NOT NULL
UNION ALL
SELECT user_key, NULL, value_key, sum(listens)::BIGINT FROM monthly GROUP BY user_key, value_key
