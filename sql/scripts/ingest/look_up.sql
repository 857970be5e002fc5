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
    bool_or(own_id = getvariable('text')),
    bool_or(folded = getvariable('folded') AND own_id IS DISTINCT FROM getvariable('text')),
    (
        SELECT artist_id FROM tastedb_raw.aliases
        WHERE getvariable('level') = 'artist' AND artist = getvariable('text') AND target IS NULL
    )
FROM named
WHERE level = getvariable('level');
