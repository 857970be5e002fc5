-- A user's listens by local weekday, time slot and hour. The last two are null for a bare date.
SELECT
    weekday.value_id AS weekday,
    slot.value_id AS time_slot,
    if(has_time_of_day, hour(local_time), NULL) AS hour,
    sum(weight)::BIGINT AS listens
FROM tastedb_core.profile_listens
JOIN tastedb_core.calendar AS weekday ON weekday.value_key = weekday_key
LEFT JOIN tastedb_core.calendar AS slot ON slot.value_key = time_slot_key
WHERE user_key = $user_key
GROUP BY ALL
ORDER BY ALL
