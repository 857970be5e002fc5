-- One row per mention and item that it names, with what the mention says about that item.
-- A row's genre is the own genre of its subject, the finest item that it names.
WITH keyed AS (
    SELECT mention_key, role, level, item_key, name, is_merged
    FROM tastedb_core.named_items
    JOIN tastedb_core.item_keys USING (level, item_id)
),
beside AS (
    SELECT
        mention_key,
        min(item_key) FILTER (role = 'artist') AS artist_key,
        min(item_key) FILTER (role = 'album_artist') AS album_artist_key,
        min(item_key) FILTER (role = 'album') AS album_key,
        min(item_key) FILTER (role = 'genre') AS genre_key
    FROM keyed
    GROUP BY mention_key
)
SELECT
    mention_key,
    item_key,
    keyed.level,
    role = mentions.level AS is_subject,
    is_merged,
    mention_key IN (SELECT mention_key FROM tastedb_raw.descriptions) AS is_described,
    name,
    CASE
        WHEN role = 'album' THEN coalesce(album_artist_key, beside.artist_key)
        WHEN role IN ('song', 'item') THEN beside.artist_key
    END AS artist_key,
    CASE WHEN role = 'song' THEN beside.album_key END AS album_key,
    CASE WHEN is_subject THEN beside.genre_key END AS genre_key,
    CASE WHEN NOT is_subject AND role IN ('artist', 'album') THEN beside.genre_key END AS usual_genre_key
FROM keyed
JOIN beside USING (mention_key)
JOIN tastedb_raw.mentions AS mentions USING (mention_key)
