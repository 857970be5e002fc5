-- One row per mention, with the items that a like or play of it counts for. What the mention
-- leaves out comes from its song, and the genre last from its artist.
-- key: mention_key
WITH filled AS (
    SELECT
        mention_key,
        role AS level,
        item_key,
        CASE WHEN role = 'song' THEN item_key END AS song_key,
        if(role = 'artist', item_key, coalesce(own.artist_key, item.artist_key)) AS artist_key,
        if(role = 'album', item_key, coalesce(own.album_key, item.album_key)) AS album_key,
        coalesce(own.genre_key, item.own_genre_key) AS genre_key,
        row_key
    FROM tastedb_core.mention_items AS own
    JOIN tastedb_core.item_details AS item USING (item_key)
    WHERE is_subject
),
artists AS (
    SELECT item_key AS artist_key, own_genre_key
    FROM tastedb_core.item_details
    WHERE own_genre_key IS NOT NULL AND artist_key IS NULL
),
complete AS (
    SELECT filled.* REPLACE (coalesce(genre_key, own_genre_key) AS genre_key)
    FROM filled
    LEFT JOIN artists USING (artist_key)
),
excluded AS (
    SELECT item_key FROM tastedb_core.excluded_items
)
SELECT
    *,
    coalesce(
        complete.item_key IN (FROM excluded) OR artist_key IN (FROM excluded)
        OR album_key IN (FROM excluded) OR genre_key IN (FROM excluded),
        false
    ) AS is_excluded
FROM complete
