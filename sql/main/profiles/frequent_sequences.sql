-- One row per user, feature and closed pattern of two or more values that recurs on several days.
WITH steps AS (
    SELECT *, unnest(value_keys) AS item_key, generate_subscripts(value_keys, 1) AS position
    FROM (
        SELECT user_id, sequences.rowid AS pattern, sequences.*
        FROM tastedb_core.sequences AS sequences
        JOIN tastedb_core.users AS users USING (user_key)
    )
),
-- Sorting each list is several times quicker than ORDER BY in the aggregate.
patterns AS (
    SELECT user_id, feature, support, list_sort(list({
        position: position,
        id: item_id,
        name: item_name,
        artist: if(level IN ('song', 'album'), artist, NULL)
    })) AS played
    FROM steps
    JOIN tastedb_core.items AS items USING (item_key)
    GROUP BY user_id, feature, pattern, support
)
SELECT
    user_id,  -- The listener.
    feature,  -- song, artist, album or genre.
    list_transform(played, lambda item: item.id) AS value_ids,  -- The ids, in the order played.
    list_transform(played, lambda item: item.name) AS sequence,  -- Their names.
    support,  -- Local days that contain the pattern.
    list_transform(played, lambda item: item.artist)
        AS artists  -- The artist of each song or album; nulls for the other features.
FROM patterns
