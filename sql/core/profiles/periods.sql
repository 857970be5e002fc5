-- One row per user and local calendar month with listens. A null month, here and in the models
-- that follow, stands for the user's whole history, undated listens included.
-- per: user
WITH days AS (
    SELECT
        user_key,
        local_time::DATE AS day,
        date_trunc('month', day)::DATE AS month,
        count(*) AS listens
    FROM tastedb_core.listens
    GROUP BY user_key, day
)
SELECT
    user_key,
    month,
    sum(listens)::BIGINT AS listens,
    count(day) AS days,
    min(day) AS first_day,
    max(day) AS last_day
FROM days
GROUP BY GROUPING SETS ((user_key), (user_key, month))
HAVING month IS NOT NULL OR grouping(month) = 1
