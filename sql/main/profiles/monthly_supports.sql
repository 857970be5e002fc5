-- One row per user, local calendar month, feature and value listened to in that month.
-- key: user_id, month, feature, value_id
SELECT
    user_id,  -- The listener.
    month,  -- The month's first day.
    feature,  -- song, artist, album, genre, weekday or time_slot.
    value_id,  -- The item's id, or the weekday or time slot.
    value,  -- Its name.
    artist,  -- The artist of a song or album.
    listens,  -- Listens with this value.
    support,  -- Their share of the listens that have this feature.
    is_top,  -- Whether it is the feature's most listened value; the smaller id wins a tie.
    is_representative  -- Whether it lies past the knee. False for weekdays and time slots.
FROM tastedb_core.period_supports AS supports
WHERE month IS NOT NULL
