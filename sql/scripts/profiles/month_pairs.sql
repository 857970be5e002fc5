-- The months of a range of users that follow a month with listens. With the days that have listens
-- numbered by user and date, the earlier month starts at day `start`, the later at `middle`, and
-- that ends before `stop`.
SELECT
    user_key,
    month,
    sum(days) OVER in_order::BIGINT AS stop,
    stop - days AS middle,
    middle - lag(days) OVER in_order AS start,
    md5_number_lower(concat_ws(':', $seed, user_id, month)) AS seed
FROM tastedb_core.periods
JOIN tastedb_core.users USING (user_key)
WHERE month IS NOT NULL AND user_key BETWEEN $first AND $last
WINDOW in_order AS (ORDER BY user_key, month)
QUALIFY lag(user_key) OVER in_order = user_key AND last_day(lag(month) OVER in_order) + 1 = month
ORDER BY user_key, month
