-- One row per item, with its shown name and the items that it belongs to.
-- A song is on many albums, so only a table of items gives it one.
WITH agreed AS (
    SELECT
        item_key,
        any_value(name) AS name,
        any_value(artist_key) AS artist_key,
        any_value(album_key) FILTER (is_described) AS album_key,
        any_value(genre_key) AS genre_key,
        any_value(usual_genre_key) AS usual_genre_key
    FROM tastedb_core.claims
    ANTI JOIN tastedb_core.verdicts USING (item_key)
    GROUP BY item_key
)
SELECT * FROM agreed
UNION ALL BY NAME
SELECT * FROM tastedb_core.verdicts
