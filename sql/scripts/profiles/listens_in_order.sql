-- The listens of a range of users, in the order played. An unknown value is -1.
SELECT
    user_key,
    coalesce(local_time::DATE - DATE '1970-01-01', $undated)::INTEGER AS day,
    coalesce(epoch_us(listened_at), 0) AS moment,
    weight,
    coalesce(abs(COLUMNS('^(song|artist|album|genre|weekday|time_slot)_key$')), -1) AS '\1'
FROM tastedb_core.profile_listens
WHERE user_key BETWEEN $first AND $last
ORDER BY user_key, day, moment
