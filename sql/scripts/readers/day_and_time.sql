-- A time of day gets its day from another column.
SELECT * EXCLUDE (day) REPLACE (CASE
    WHEN time IS NULL THEN day::VARCHAR
    WHEN NOT regexp_matches(time::VARCHAR, '^\s*\d\d?:\d\d') THEN time::VARCHAR
    WHEN NOT is_missing(day::VARCHAR)
        THEN regexp_replace(trim(day::VARCHAR), ' 00:00:00$', '') || ' ' || trim(time::VARCHAR)
END AS time)
FROM ($rows)
