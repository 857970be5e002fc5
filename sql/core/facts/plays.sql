-- One row per play, however often it was loaded, with its local time and why it does not count as a
-- listen. A bare date stays that date. The weekday and time slot are keys of `calendar`.
-- per: user
WITH zoned AS NOT MATERIALIZED (
    SELECT
        plays.*,
        started_at::DATE AS day,
        coalesce(users.timezone, getvariable('timezone')::VARCHAR) AS zone
    FROM tastedb_raw.plays AS plays
    JOIN tastedb_core.users AS users USING (user_key)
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
),
timed AS (
    SELECT
        *,
        CASE
            WHEN NOT has_time_of_day THEN started_at
            WHEN early = late THEN make_timestamp(epoch_us(started_at) + early)
            ELSE timezone(zone, timezone('UTC', started_at))
        END AS local_time
    FROM zoned
    LEFT JOIN offsets USING (zone, day)
)
SELECT
    user_key,
    started_at,
    local_time,
    has_time_of_day,
    song_key,
    artist_key,
    album_key,
    genre_key,
    -isodow(local_time)::INTEGER AS weekday_key,
    -- A slot is open at its start and closed at its end, so 08:00:00 belongs with hour 7.
    -- No time is before 1970, where the remainder would be negative.
    CASE WHEN has_time_of_day THEN -[
        16, 16, 11, 11, 11, 11, 11, 11, 12, 12, 12, 12,
        13, 13, 13, 14, 14, 14, 15, 15, 15, 15, 16, 16
    ][1 + (epoch_us(local_time) - 1) // 3_600_000_000 % 24] END AS time_slot_key,
    ms_played,
    coalesce(weight, 1) AS weight,
    file_id,
    CASE
        WHEN is_excluded THEN 'excluded'
        WHEN is_private THEN 'private'
        WHEN ms_played < 1000 * getvariable('min_play_seconds')::DOUBLE THEN 'short'
        WHEN ms_played IS NULL AND is_skipped THEN 'skipped'
    END::ENUM('excluded', 'private', 'short', 'skipped') AS not_counted
FROM timed
JOIN tastedb_core.mention_keys USING (mention_key)
WHERE ended_by IS NULL AND play_id NOT IN (SELECT play_id FROM tastedb_core.duplicate_plays)
ORDER BY user_key, started_at  -- which packs smaller, and makes one user quick to read
