-- For each feature, a user's most played values in each year, and of all time, whose year is null.
-- `top_new` has the most played of those that they first heard in that year.
WITH played AS (
    SELECT NULL AS year, feature, value_id, value, artist, listens
    FROM main.supports
    WHERE user_id = getvariable('user_id')
    UNION ALL
    SELECT year, feature, value_id, value, artist, listens
    FROM main.yearly_supports
    WHERE user_id = getvariable('user_id')
),

heard AS (
    SELECT
        feature,
        value_id,
        year(first_day) AS first_year,
        first_day::VARCHAR AS first_day,
        last_day::VARCHAR AS last_day
    FROM main.discoveries
    WHERE user_id = getvariable('user_id')
),

dated AS (
    SELECT
        *,
        first_year = year AS is_new,
        struct_pack(value_id, value, artist, listens, first_day, last_day) AS entry
    FROM played
    JOIN heard USING (feature, value_id)
)

SELECT
    year,
    feature,
    sum(listens) AS listens,
    count(*) AS distinct_values,
    count(*) FILTER (is_new) AS new_values,
    min_by(entry, (-listens, value_id), $listed)[:if(year IS NULL, $listed, $shown)] AS top,
    min_by(entry, (-listens, value_id), $shown) FILTER (is_new) AS top_new
FROM dated
GROUP BY year, feature
