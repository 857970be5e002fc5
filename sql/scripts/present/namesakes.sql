-- The items that share their name, level and artist with another, of which a user has at least one.
WITH own AS (
    SELECT item_key FROM tastedb_core.holdings WHERE user_key = $user_key
    UNION
    SELECT album_key FROM tastedb_core.listens WHERE user_key = $user_key
),

items AS NOT MATERIALIZED (
    SELECT item_key, item_id, item_name, level, coalesce(artist, '') AS artist
    FROM tastedb_core.catalogue
)

SELECT item_id, item_name
FROM items
SEMI JOIN (FROM items SEMI JOIN own USING (item_key)) USING (item_name, level, artist)
QUALIFY count(*) OVER (PARTITION BY item_name, level, artist) > 1
