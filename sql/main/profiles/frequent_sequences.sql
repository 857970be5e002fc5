-- One row per user, feature and closed pattern of two or more values that recurs on several days.
SELECT
    user_id,  -- The listener.
    feature,  -- song, artist, album or genre.
    list(item_id ORDER BY position) AS value_ids,  -- The ids, in the order played.
    list(item_name ORDER BY position) AS sequence,  -- Their names.
    support,  -- Local days that contain the pattern.
    list(if(level IN ('song', 'album'), artist, NULL) ORDER BY position)
        AS artists  -- The artist of each song or album; nulls for the other features.
FROM (
    SELECT *, unnest(value_keys) AS item_key, generate_subscripts(value_keys, 1) AS position
    FROM (
        SELECT user_id, sequences.rowid AS pattern, sequences.*
        FROM tastedb_core.sequences AS sequences
        JOIN tastedb_core.users AS users USING (user_key)
    )
) AS steps
JOIN tastedb_core.items AS items USING (item_key)
GROUP BY user_id, feature, pattern, support
