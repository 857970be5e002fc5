-- For each text: whether it is an id at a level, whether it is a name, the id of the artist if this
-- spelling is kept apart, and the ids that have this name unless it also comes without one.
WITH named AS MATERIALIZED (
    SELECT DISTINCT own_id, folded, is_credit
    FROM (
        SELECT 'artist' AS level, artist_id AS own_id, artist_folded AS folded, true AS is_credit
        FROM tastedb_raw.mentions
        UNION ALL SELECT 'artist', NULL, album_artist_folded, false FROM tastedb_raw.mentions
        UNION ALL SELECT 'album', album_id, album_folded, false FROM tastedb_raw.mentions
        UNION ALL SELECT 'song', song_id, song_folded, false FROM tastedb_raw.mentions
        UNION ALL SELECT 'item', item_id, item_folded, false FROM tastedb_raw.mentions
        UNION ALL SELECT 'genre', NULL, genre_folded, false FROM tastedb_raw.mentions
    )
    WHERE level = $level
)
SELECT
    text,
    coalesce(text IN (SELECT own_id FROM named), false),
    bool_or(named.folded IS NOT NULL AND own_id IS DISTINCT FROM text),
    (SELECT min(artist_id) FROM tastedb_raw.aliases WHERE $level = 'artist' AND artist = text AND target IS NULL),
    if(bool_and(own_id IS NOT NULL) FILTER (is_credit), list(own_id ORDER BY own_id) FILTER (is_credit), [])
FROM (SELECT unnest($texts) AS text, unnest($folded) AS folded)
LEFT JOIN named USING (folded)
GROUP BY text;
