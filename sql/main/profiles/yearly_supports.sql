-- One row per user, local calendar year, feature and value listened to in that year.
-- key: user_id, year, feature, value_id
WITH counts AS (
    SELECT user_id, year(month)::INTEGER AS year, value_key, sum(listens)::BIGINT AS listens
    FROM tastedb_core.users
    JOIN tastedb_core.value_counts USING (user_key)
    WHERE month IS NOT NULL
    GROUP BY ALL
),
-- Storing years would slow every refresh, so their knees are found here, as in `indicators`.
steps AS (
    SELECT
        user_id,
        year,
        feature,
        listens,
        count(*) AS width,
        min(id_order) AS first_id,
        sum(width) OVER (curve ORDER BY listens ROWS UNBOUNDED PRECEDING)::BIGINT AS step_end,
        sum(width) OVER curve::BIGINT - 1 AS run,
        max(listens) OVER curve - min(listens) OVER curve AS rise,
        (listens - min(listens) OVER curve) * run AS height,
        height - rise * (step_end - width) AS above,
        rise * (step_end - 1) - height AS below
    FROM counts
    JOIN tastedb_core.feature_values USING (value_key)
    GROUP BY user_id, year, feature, listens
    WINDOW curve AS (PARTITION BY user_id, year, feature)
),
years AS (
    SELECT
        user_id,
        year,
        feature,
        sum(width * listens)::BIGINT AS total,
        arg_max(first_id, listens) AS top_id,
        arg_min(
            if(rise = 0 OR above >= greatest(below, 1), listens, listens + 1),
            (-greatest(above, below), listens)
        ) AS representative_from
    FROM steps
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
    id_order = top_id
        AS is_top,  -- Whether it is the feature's most listened value; the smaller id wins a tie.
    years.feature NOT IN ('weekday', 'time_slot') AND listens >= representative_from
        AS is_representative  -- Whether it lies past the knee. False for weekdays and time slots.
FROM counts
JOIN tastedb_core.feature_values USING (value_key)
JOIN years USING (user_id, year, feature)
