-- One row per mention, with the items that a like or play of it counts for. What the mention
-- leaves out comes from its song, and the genre last from its artist.
WITH filled AS (
    SELECT
        mention_key,
        level,
        item_key,
        CASE WHEN level = 'song' THEN item_key END AS song_key,
        if(level = 'artist', item_key, coalesce(own.artist_key, item.artist_key)) AS artist_key,
        if(level = 'album', item_key, coalesce(own.album_key, item.album_key)) AS album_key,
        coalesce(own.genre_key, item.genre_key) AS genre_key
    FROM tastedb_core.claims AS own
    JOIN tastedb_core.item_details AS item USING (item_key)
    WHERE is_subject
),
complete AS (
    SELECT filled.* REPLACE (coalesce(filled.genre_key, artist.genre_key) AS genre_key)
    FROM filled
    LEFT JOIN tastedb_core.item_details AS artist ON artist.item_key = filled.artist_key
),
excluded AS (
    SELECT item_key FROM tastedb_core.excluded_items
)
SELECT
    complete.*,
    coalesce(
        complete.item_key IN (FROM excluded) OR complete.artist_key IN (FROM excluded)
        OR complete.album_key IN (FROM excluded) OR complete.genre_key IN (FROM excluded),
        false
    ) AS is_excluded,
    -- Decides between records of one play that are otherwise equal.
    {'album': album.id_order, 'genre': genre.id_order, 'artist': artist.id_order} AS id_orders
FROM complete
LEFT JOIN tastedb_core.items AS album ON album.item_key = complete.album_key
LEFT JOIN tastedb_core.items AS genre ON genre.item_key = complete.genre_key
LEFT JOIN tastedb_core.items AS artist ON artist.item_key = complete.artist_key
