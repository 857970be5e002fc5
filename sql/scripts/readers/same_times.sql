-- Whether each time in `others` is the one in `times`, to the second, minute or day that it shows.
-- A local clock is off by whole quarters of an hour, up to 14 hours.
WITH pairs AS (
    SELECT
        epoch(own.time) - epoch(other.time) AS gap,
        CASE WHEN $may_be_local AND abs(gap) < 14.1 * 3600 THEN gap - round(gap / 900) * 900 ELSE gap END
            AS local_gap,
        other.time
    FROM $times AS own POSITIONAL JOIN $others AS other
    WHERE other.time IS NOT NULL
)
SELECT count(*) = count(gap) AND coalesce(CASE
    WHEN bool_and(time = time::DATE) THEN bool_and(gap BETWEEN -14 * 3600 AND 38 * 3600 AND gap % 86400 <> 0 OR gap = 0)
    WHEN bool_and(time = date_trunc('minute', time)) THEN bool_and(local_gap >= -30 AND local_gap < 60)
    ELSE bool_and(local_gap >= -0.5 AND local_gap < 1)
END, true)
FROM pairs
