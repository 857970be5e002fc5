-- The items that exclusions name, by id or by any of their spellings.
WITH spelled AS NOT MATERIALIZED (
    SELECT mention_key, 'artist' AS level, 'artist' AS role, artist_folded AS folded FROM tastedb_raw.mentions
    UNION ALL SELECT mention_key, 'artist', 'album_artist', album_artist_folded FROM tastedb_raw.mentions
    UNION ALL SELECT mention_key, 'album', 'album', album_folded FROM tastedb_raw.mentions
    UNION ALL SELECT mention_key, 'song', 'song', song_folded FROM tastedb_raw.mentions
    UNION ALL SELECT mention_key, 'item', 'item', item_folded FROM tastedb_raw.mentions
    UNION ALL SELECT mention_key, 'genre', 'genre', genre_folded FROM tastedb_raw.mentions
),
sought AS (
    SELECT level, item_id FROM tastedb_raw.exclusions
    UNION SELECT 'artist', 'name:' || artist_folded FROM tastedb_raw.exclusions
),
matching AS MATERIALIZED (
    SELECT mention_key, role, sought.*
    FROM spelled
    JOIN sought ON sought.level = spelled.level AND sought.item_id = 'name:' || folded
),
found AS MATERIALIZED (
    SELECT level, item_id, item_key FROM tastedb_core.item_keys SEMI JOIN sought USING (level, item_id)
    UNION
    SELECT level, item_id, item_key FROM tastedb_core.mention_items JOIN matching USING (mention_key, role)
),
mentioned AS MATERIALIZED (
    FROM found JOIN tastedb_core.mention_items USING (item_key)
)
SELECT item_key FROM found JOIN tastedb_raw.exclusions USING (level, item_id) WHERE artist_folded IS NULL
UNION
SELECT title.item_key
FROM mentioned AS title
JOIN tastedb_raw.exclusions USING (level, item_id)
JOIN mentioned AS credit
    ON credit.mention_key = title.mention_key
    AND credit.level = 'artist' AND credit.item_id = 'name:' || artist_folded
