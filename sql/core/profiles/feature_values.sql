-- One row per value that a feature can take: each song, artist, album, genre, weekday and slot.
-- as: view
SELECT
    * EXCLUDE (feature),
    feature::ENUM('song', 'artist', 'album', 'genre', 'weekday', 'time_slot') AS feature
FROM (
    SELECT
        item_key AS value_key,
        level::VARCHAR AS feature,
        item_id AS value_id,
        item_name AS value,
        if(level IN ('song', 'album'), artist, NULL) AS artist,
        id_order
    FROM tastedb_core.items
    WHERE level != 'item'
    UNION ALL
    SELECT value_key, feature, value_id, value_id, NULL, id_order
    FROM tastedb_core.calendar
)
