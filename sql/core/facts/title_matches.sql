-- One row per name of a song, album or item that has exactly one id and also comes without one.
-- key: level, name_id
WITH titles AS NOT MATERIALIZED (
    SELECT mention_key, 'song' AS level, song_id AS own_id, song_folded AS folded FROM tastedb_core.mentions
    UNION ALL SELECT mention_key, 'album', album_id, album_folded FROM tastedb_core.mentions
    UNION ALL SELECT mention_key, 'item', item_id, item_folded FROM tastedb_core.mentions
),
shared AS (
    FROM (FROM titles WHERE own_id IS NOT NULL AND folded IS NOT NULL)
    SEMI JOIN (FROM titles WHERE own_id IS NULL AND folded IS NOT NULL) USING (level, folded)
),
-- The artist may go by the name after aliases, or by the name in the row.
prefixed AS (
    SELECT shared.*, unnest(CASE shared.level
        WHEN 'song' THEN [song_prefix, coalesce(replace(artist_folded, '|', '｜') || '|', song_prefix)]
        WHEN 'album' THEN [
            album_prefix,
            coalesce(replace(coalesce(album_artist_folded, artist_folded), '|', '｜') || '|', album_prefix)
        ]
        ELSE ['']
    END) AS prefix
    FROM shared
    JOIN tastedb_core.credited_mentions USING (mention_key)
)
SELECT level, concat('name:', prefix, folded) AS name_id, min(own_id) AS own_id
FROM prefixed
GROUP BY level, name_id
HAVING min(own_id) = max(own_id)
