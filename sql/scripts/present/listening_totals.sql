-- A user's totals for each local year, latest first, after those of all time, whose year is null.
WITH days AS (
    SELECT
        local_time::DATE AS day,
        sum(weight) AS listens,
        sum(weight) FILTER (ms_played IS NOT NULL) AS timed_listens,
        sum(ms_played::HUGEINT * weight) / 3600000 AS hours
    FROM tastedb_core.profile_listens
    WHERE user_key = $user_key
    GROUP BY day
),

periods AS (
    SELECT NULL AS year, * FROM days
    UNION ALL
    SELECT year(day), * FROM days WHERE day IS NOT NULL
),

-- Days in a row have the same difference between their date and their rank.
runs AS (
    SELECT *, day - row_number() OVER (PARTITION BY year ORDER BY day)::INTEGER AS run FROM periods
),

streaks AS (
    SELECT *, count(day) OVER (PARTITION BY year, run) AS streak FROM runs
)

SELECT
    year,
    sum(listens)::BIGINT AS listens,
    sum(hours) AS hours,
    sum(timed_listens) / sum(listens) AS timed_share,
    count(day) AS days,
    min(day) AS first_day,
    max(day) AS last_day,
    arg_min(day, (-listens, day)) AS busiest_day,
    max(listens) FILTER (day IS NOT NULL)::BIGINT AS busiest_listens,
    max(streak) AS streak,
    arg_min(day, (-streak, day)) AS streak_start
FROM streaks
GROUP BY year
ORDER BY year DESC NULLS FIRST
