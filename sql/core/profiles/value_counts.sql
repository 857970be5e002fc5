-- One row per user, period and value of any feature, with the listens that have it.
-- per: user
WITH heard AS (
    SELECT
        user_key,
        date_trunc('month', local_time)::DATE AS month,
        unnest([song_key, artist_key, album_key, genre_key, weekday_key, time_slot_key])
            AS value_key
    FROM tastedb_core.listens
),
monthly AS MATERIALIZED (
    SELECT user_key, month, value_key, count(*)::INTEGER AS listens
    FROM heard
    WHERE value_key IS NOT NULL
    GROUP BY ALL
)
SELECT user_key, month, value_key, listens FROM monthly WHERE month IS NOT NULL
UNION ALL
SELECT user_key, NULL, value_key, sum(listens)::INTEGER FROM monthly GROUP BY user_key, value_key
