-- One row per weekday and local hour with listens, for a heat map.
-- key: weekday_number, hour
SELECT
    isodow(local_time) AS weekday_number,  -- 1 for Monday to 7 for Sunday, to sort by.
    lower(strftime(min(local_time), '%a')) AS weekday,  -- mon to sun.
    hour(local_time) AS hour,  -- 0 to 23, in each listener's own time zone.
    sum(weight)::BIGINT AS listens,  -- Listens that began in this hour.
    count(DISTINCT user_key) AS listeners  -- Users who listened.
FROM tastedb_core.listens
WHERE has_time_of_day AND local_time IS NOT NULL
GROUP BY weekday_number, hour
