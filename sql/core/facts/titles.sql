-- One row per mention and song, album, item or genre that it names, with the id of that.
WITH spelled AS (
    SELECT mention_key, 'song' AS level, song_id AS own_id, song AS name, song_folded AS folded, 'artist' AS role
    FROM tastedb_raw.mentions
    UNION ALL
    SELECT mention_key, 'album', album_id, album, album_folded, if(album_artist IS NULL, 'artist', 'album_artist')
    FROM tastedb_raw.mentions
    UNION ALL
    SELECT mention_key, 'item', item_id, item, item_folded, NULL FROM tastedb_raw.mentions
    UNION ALL
    SELECT mention_key, 'genre', genre_folded, genre, genre_folded, NULL FROM tastedb_raw.mentions
),
-- NFKC leaves no full-width bar in a name, so that one can stand for a bar in an artist's.
named AS (
    SELECT
        spelled.*,
        concat('name:', replace(stem, '|', '｜') || '|') || spelled.folded AS name_id,
        CASE WHEN own_id IS NOT NULL AND credits.folded <> stem THEN
            'name:' || replace(credits.folded, '|', '｜') || '|' || spelled.folded
        END AS other_name_id
    FROM spelled
    LEFT JOIN tastedb_core.credits AS credits USING (mention_key, role)
    WHERE own_id IS NOT NULL OR spelled.name IS NOT NULL
),
bearers AS (
    SELECT level, name_id, min(own_id) AS bearer_id
    FROM (SELECT level, own_id, unnest([name_id, other_name_id]) AS name_id FROM named WHERE own_id IS NOT NULL)
    WHERE name_id IS NOT NULL
    GROUP BY level, name_id
    HAVING min(own_id) = max(own_id)
)
SELECT mention_key, level, coalesce(own_id, bearer_id, name_id) AS item_id, name, folded
FROM named
LEFT JOIN bearers USING (level, name_id)
