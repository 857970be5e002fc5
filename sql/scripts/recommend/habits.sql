-- The songs that a user has played, those that best fit a weekday and time slot first. Days are
-- counted and not plays, so that one evening's repeats do not make a habit.
WITH heard AS (
    SELECT
        coalesce(song_key, album_key, artist_key) AS item_key,
        local_time::DATE AS day,
        coalesce(weekday.value_id = $weekday, true) AS is_on_weekday,
        coalesce(slot.value_id = $time_slot, $time_slot IS NULL) AS is_in_slot
    FROM tastedb_core.listens
    JOIN tastedb_core.calendar AS weekday ON weekday.value_key = weekday_key
    LEFT JOIN tastedb_core.calendar AS slot ON slot.value_key = time_slot_key
    WHERE user_key = $user_key
)

SELECT
    item_key,
    item_id,
    item_name,
    if(level = 'artist', NULL, artist) AS artist,
    count(DISTINCT day) FILTER (is_on_weekday AND is_in_slot) AS days_then,
    count(DISTINCT day) FILTER (is_in_slot) AS days_in_slot,
    count(DISTINCT day) FILTER (is_on_weekday) AS days_on_weekday,
    count(DISTINCT day) AS days
FROM heard
JOIN tastedb_core.items USING (item_key)
GROUP BY ALL
ORDER BY days_then DESC, days_in_slot DESC, days_on_weekday DESC, days DESC, max(day) DESC, item_id
