-- Brings `items` up to date. Writing text is slow, so only the rows that change are written.
-- An item without a genre of its own shows the commonest on its songs, else its artist's.
CREATE OR REPLACE TEMP TABLE changed AS
WITH linked AS (
    SELECT
        item.item_key,
        item.spelling,
        item.artist_key,
        artist.spelling AS artist_spelling,
        coalesce(item.own_genre_key, item.usual_genre_key, artist.own_genre_key) AS genre_key
    FROM tastedb_core.item_details AS item
    LEFT JOIN tastedb_core.item_details AS artist ON artist.item_key = item.artist_key
),
wanted AS (
    SELECT
        linked.item_key,
        linked.artist_key,
        genre_key,
        hash(linked.spelling, hash(artist_spelling, hash(genre_key, genre.spelling))) AS digest
    FROM linked
    LEFT JOIN tastedb_core.item_details AS genre ON genre.item_key = genre_key
)
SELECT item_key, artist_key, wanted.genre_key, wanted.digest
FROM wanted
FULL JOIN tastedb_core.items AS stored USING (item_key)
WHERE wanted.digest IS DISTINCT FROM stored.digest;

CREATE OR REPLACE TEMP TABLE orders AS
SELECT item_key, row_number() OVER (ORDER BY item_id, level)::INTEGER AS id_order
FROM tastedb_core.item_keys;

DELETE FROM tastedb_core.items WHERE item_key IN (SELECT item_key FROM changed);

UPDATE tastedb_core.items SET id_order = orders.id_order
FROM orders
WHERE orders.item_key = items.item_key AND orders.id_order <> items.id_order;

CREATE OR REPLACE TEMP TABLE missing AS FROM changed WHERE digest IS NOT NULL;

CREATE OR REPLACE TEMP TABLE owners AS
SELECT artist_key AS item_key FROM missing UNION SELECT genre_key FROM missing;

CREATE OR REPLACE TEMP TABLE names AS
SELECT item_key, CASE name_role
    WHEN 'artist' THEN artist WHEN 'album' THEN album WHEN 'song' THEN song WHEN 'item' THEN item
    WHEN 'genre' THEN genre ELSE album_artist
END AS name
FROM tastedb_raw.mentions
JOIN tastedb_core.item_details ON mention_key = name_mention_key
WHERE item_key IN (SELECT item_key FROM missing UNION ALL FROM owners);

INSERT INTO tastedb_core.items
WITH owner_names AS (FROM names SEMI JOIN owners USING (item_key))
SELECT
    missing.item_key,
    level,
    item_id,
    coalesce(own.name, item_id),
    if(level = 'artist', own.name, artist.name),
    genre.name,
    genre_key,
    id_order,
    digest
FROM tastedb_core.item_keys
JOIN missing USING (item_key)
JOIN orders USING (item_key)
LEFT JOIN names AS own USING (item_key)
LEFT JOIN owner_names AS artist ON artist.item_key = artist_key
LEFT JOIN owner_names AS genre ON genre.item_key = genre_key;
