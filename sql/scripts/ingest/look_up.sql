-- Whether a text is an id or a name at a level, and the id of a spelling that is kept apart.
WITH named AS (
    SELECT 'artist' AS level, artist_id AS own_id, artist_folded AS folded FROM tastedb_raw.mentions
    UNION ALL SELECT 'artist', NULL, album_artist_folded FROM tastedb_raw.mentions
    UNION ALL SELECT 'album', album_id, album_folded FROM tastedb_raw.mentions
    UNION ALL SELECT 'song', song_id, song_folded FROM tastedb_raw.mentions
    UNION ALL SELECT 'item', item_id, item_folded FROM tastedb_raw.mentions
    UNION ALL SELECT 'genre', NULL, genre_folded FROM tastedb_raw.mentions
)
SELECT
    bool_or(own_id = $text),
    bool_or(folded = $folded AND own_id IS DISTINCT FROM $text),
    (
        SELECT artist_id FROM tastedb_raw.aliases
        WHERE $level = 'artist' AND artist = $text AND target IS NULL
    )
FROM named
WHERE level = $level;
