-- One row per user and local calendar month with listens. A null month, here and in the models
-- that follow, stands for the user's whole history, undated listens included.
-- per: user
WITH days AS (
    SELECT
        user_key,
        local_time::DATE AS day,
        date_trunc('month', day)::DATE AS month,
        sum(weight) AS listens,
        sum(ms_played::HUGEINT * weight) AS ms_played
    FROM tastedb_core.profile_listens
    GROUP BY user_key, day
)
SELECT
    user_key,
    month,
    sum(listens)::BIGINT AS listens,
    count(day) AS days,
    min(day) AS first_day,
    max(day) AS last_day,
    sum(ms_played) / 3600000 AS hours
FROM days
GROUP BY GROUPING SETS ((user_key), (user_key, month))
HAVING month IS NOT NULL OR grouping(month) = 1
