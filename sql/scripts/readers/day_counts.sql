-- Whether the times are a spreadsheet's counts of days, since none is large enough for an epoch,
-- and whether any has a time of day.
SELECT max(n) <= 80000, bool_or(n % 1 > 0)
FROM (SELECT try_cast(replace(time::VARCHAR, ',', '.') AS DOUBLE) AS n FROM ($rows))
WHERE isfinite(n)
