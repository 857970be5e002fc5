-- One row per play that counts as a listen, with its local time. A bare date stays that date.
-- The weekday and time slot are keys of `calendar`.
-- per: user
WITH zoned AS NOT MATERIALIZED (
    SELECT
        plays.*,
        started_at::DATE AS day,
        coalesce(users.timezone, getvariable('timezone')::VARCHAR) AS zone
    FROM tastedb_core.judged_plays AS plays
    JOIN tastedb_core.users AS users USING (user_key)
    WHERE not_counted IS NULL
),
-- Converting a time is slow, so it is done once a day, except on days when the clocks change.
offsets AS (
    SELECT
        zone,
        day,
        epoch_us(timezone(zone, timezone('UTC', day::TIMESTAMP))) - epoch_us(day) AS early,
        epoch_us(timezone(zone, timezone('UTC', (day + 1)::TIMESTAMP))) - epoch_us(day + 1) AS late
    -- With DISTINCT zone, day, the planner expects as many days as plays, and joins backwards.
    FROM (SELECT zone, unnest(list(DISTINCT day)) AS day FROM zoned GROUP BY zone)
)
SELECT
    user_key,
    started_at AS listened_at,
    CASE
        WHEN NOT has_time_of_day THEN started_at
        WHEN early = late THEN make_timestamp(epoch_us(started_at) + early)
        ELSE timezone(zone, timezone('UTC', started_at))
    END AS local_time,
    has_time_of_day,
    song_key,
    artist_key,
    album_key,
    genre_key,
    -isodow(local_time)::INTEGER AS weekday_key,
    -- A slot is open at its start and closed at its end, so 08:00:00 belongs with hour 7.
    CASE WHEN has_time_of_day THEN -[
        16, 16, 11, 11, 11, 11, 11, 11, 12, 12, 12, 12,
        13, 13, 13, 14, 14, 14, 15, 15, 15, 15, 16, 16
    ][1 + hour(local_time - INTERVAL 1 MICROSECOND)] END AS time_slot_key,
    ms_played,
    weight,
    file_id
FROM zoned
LEFT JOIN offsets USING (zone, day)
ORDER BY user_key, listened_at  -- which packs smaller, and makes one user quick to read
