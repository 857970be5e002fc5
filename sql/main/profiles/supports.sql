-- One row per user, feature and value that they have listened to.
-- key: user_id, feature, value_id
SELECT
    user_id,  -- The listener.
    feature,  -- song, artist, album, genre, weekday or time_slot.
    value_id,  -- The item's id, or the weekday or time slot.
    value,  -- Its name.
    artist,  -- The artist of a song or album.
    listens,  -- Listens with this value.
    support,  -- Their share of the listens that have this feature.
    is_top,  -- Whether it is the feature's most listened value; the smaller id wins a tie.
    is_representative  -- Whether it lies past the knee. False for weekdays and time slots.
FROM tastedb_core.period_supports AS supports
WHERE month IS NULL
