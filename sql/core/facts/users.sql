-- One row per user, with the time zone from the latest load that names one.
-- key: user_key
WITH zones AS (
    SELECT user_key, arg_max(timezone, load_id) AS timezone
    FROM tastedb_raw.zones
    GROUP BY user_key
)
SELECT
    user_key,
    user_id,
    timezone,
    row_number() OVER (ORDER BY user_id)::INTEGER AS id_order
FROM tastedb_raw.users
LEFT JOIN zones USING (user_key)
