-- One row per user, local calendar year, feature and value listened to in that year.
-- key: user_id, year, feature, value_id
WITH counts AS (
    SELECT user_id, user_key, year(month)::INTEGER AS year, value_key, sum(listens)::BIGINT AS listens
    FROM tastedb_core.users
    JOIN tastedb_core.value_counts USING (user_key)
    WHERE month IS NOT NULL
    GROUP BY ALL
)
SELECT
    user_id,  -- The listener.
    year,  -- The year, such as 2024.
    feature::VARCHAR AS feature,  -- song, artist, album, genre, weekday or time_slot.
    value_id,  -- The item's id, or the weekday or time slot.
    value,  -- Its name.
    artist,  -- The artist of a song or album.
    listens,  -- Listens with this value.
    listens / total AS support,  -- Their share of the listens that have this feature.
    value_key = top_key
        AS is_top,  -- Whether it is the feature's most listened value; the smaller id wins a tie.
    coalesce(listens >= representative_from, false)
        AS is_representative  -- Whether it lies past the knee. False for weekdays and time slots.
FROM counts
JOIN tastedb_core.feature_values USING (value_key)
JOIN tastedb_core.yearly_indicators USING (user_key, year, feature)
