-- The dated listens of a range of users, by local day. An unknown value is -1.
SELECT
    user_key,
    (local_time::DATE - DATE '1970-01-01')::INTEGER AS day,
    weight,
    coalesce(abs(COLUMNS('^(song|artist|album|genre|weekday|time_slot)_key$')), -1) AS '\1'
FROM tastedb_core.profile_listens
WHERE local_time IS NOT NULL AND user_key BETWEEN $first AND $last
ORDER BY user_key, day
