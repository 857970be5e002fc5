-- For each indicator, the share of the other listeners below this one. Equals count as half.
WITH indicators AS MATERIALIZED (
    FROM (SELECT user_id, listens, songs, artists, albums, genres, COLUMNS('_entropy$') FROM main.profiles)
    UNPIVOT (value FOR indicator IN (COLUMNS(* EXCLUDE user_id)))
    WHERE value > 0 OR ends_with(indicator, '_entropy')
)

SELECT
    indicator,
    own.value,
    count(*) AS others,
    median(other.value) AS median,
    avg((other.value < own.value)::INTEGER + (other.value = own.value)::INTEGER / 2) AS below
FROM indicators AS own
JOIN indicators AS other USING (indicator)
WHERE own.user_id = getvariable('user_id') AND other.user_id != getvariable('user_id')
GROUP BY indicator, own.value
