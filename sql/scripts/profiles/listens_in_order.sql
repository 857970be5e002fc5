-- The dated listens of a range of users, in the order played. An unknown value is -1.
SELECT
    user_key,
    (local_time::DATE - DATE '1970-01-01')::INTEGER AS day,
    weight,
    coalesce(abs(COLUMNS('^(song|artist|album|genre|weekday|time_slot)_key$')), -1) AS '\1'
FROM tastedb_core.profile_listens
LEFT JOIN (SELECT item_key, id_order FROM tastedb_core.items) AS played
    ON item_key = coalesce(song_key, album_key, artist_key)
WHERE local_time IS NOT NULL AND user_key BETWEEN $first AND $last
ORDER BY user_key, day, listened_at, id_order
