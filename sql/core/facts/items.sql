-- One row per artist, album, song, other item and genre. An item without a genre of its own
-- shows the commonest on its songs, else its artist's.
WITH linked AS (
    SELECT
        item.item_key,
        item.name,
        artist.name AS artist,
        item.artist_key,
        coalesce(item.genre_key, item.usual_genre_key, artist.genre_key) AS genre_key
    FROM tastedb_core.item_details AS item
    LEFT JOIN tastedb_core.item_details AS artist ON artist.item_key = item.artist_key
)
SELECT
    linked.item_key,
    level,
    item_id,
    coalesce(linked.name, item_id) AS item_name,
    if(level = 'artist', linked.name, linked.artist) AS artist,
    genre.name AS genre,
    linked.genre_key,
    row_number() OVER (ORDER BY item_id, level)::INTEGER AS id_order
FROM linked
JOIN tastedb_core.item_keys USING (item_key)
LEFT JOIN tastedb_core.item_details AS genre ON genre.item_key = linked.genre_key
