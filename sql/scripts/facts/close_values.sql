-- Those of a query's values that are within a distance of another.
-- results: close_values
CREATE OR REPLACE TEMP TABLE close_values AS
SELECT DISTINCT unnest([value, previous]) AS value
FROM (
    SELECT DISTINCT value, lag(value) OVER (ORDER BY value) AS previous
    FROM ($values)
    QUALIFY value - previous <= $distance
);
