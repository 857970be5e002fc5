-- A user's listens by local weekday and time slot.
SELECT weekday.value_id AS weekday, slot.value_id AS time_slot, count(*) AS listens
FROM tastedb_core.listens
JOIN tastedb_core.calendar AS weekday ON weekday.value_key = weekday_key
JOIN tastedb_core.calendar AS slot ON slot.value_key = time_slot_key
WHERE user_key = $user_key
GROUP BY ALL
ORDER BY listens DESC, weekday, time_slot
