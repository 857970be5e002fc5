-- One row per user, with the time zone from the latest load that names one. Somebody who has only
-- ended rows, nos, counts of 0 or podcasts is left out.
-- key: user_key
WITH zones AS (
    SELECT user_key, arg_max(timezone, load_id) AS timezone
    FROM tastedb_raw.zones
    WHERE ended_by IS NULL
    GROUP BY user_key
),
user_rows AS NOT MATERIALIZED (
    SELECT user_key, ended_by FROM tastedb_raw.likes
    UNION ALL SELECT user_key, ended_by FROM tastedb_raw.plays WHERE weight IS DISTINCT FROM 0
    UNION ALL SELECT user_key, load_id FROM tastedb_raw.plays WHERE weight = 0
    UNION ALL SELECT user_key, ended_by FROM tastedb_raw.zones
    UNION ALL SELECT user_key, load_id FROM tastedb_raw.unlikes
    UNION ALL SELECT user_key, load_id FROM tastedb_raw.episodes
),
absent AS (
    SELECT user_key
    FROM user_rows
    SEMI JOIN (SELECT DISTINCT user_key FROM user_rows WHERE ended_by IS NOT NULL) USING (user_key)
    GROUP BY user_key
    HAVING count(ended_by) = count(*)
)
SELECT
    user_key,
    user_id,
    timezone,
    row_number() OVER (ORDER BY user_id)::INTEGER AS id_order
FROM tastedb_raw.users
ANTI JOIN absent USING (user_key)
LEFT JOIN zones USING (user_key)
ORDER BY id_order
