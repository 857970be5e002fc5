-- Stands in for other_times.sql, which is slow, until a row needs it.
SELECT
    *,
    usual_day IS NULL AS has_time_of_day,
    usual_local IS NOT NULL AS lacks_zone,
    coalesce(usual, if(NOT is_missing(stamp), unreadable('unusual times', stamp), NULL)) AS moment
FROM ($rows)
