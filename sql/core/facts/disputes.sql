-- The claims about items whose mentions disagree, one row per mention, item and attribute.
-- A lower `standing` wins outright: an alias's target names the artist, and a table of items
-- knows an item's artist and genre better than a play does.
WITH disputed AS (
    SELECT item_key
    FROM tastedb_core.claims
    GROUP BY item_key
    HAVING min(hash(name)) FILTER (name IS NOT NULL) < max(hash(name)) FILTER (name IS NOT NULL)
        OR min(artist_key) < max(artist_key)
        OR min(album_key) FILTER (is_described) < max(album_key) FILTER (is_described)
        OR min(genre_key) < max(genre_key)
        OR min(usual_genre_key) < max(usual_genre_key)
),
made AS (
    SELECT * FROM tastedb_core.claims SEMI JOIN disputed USING (item_key)
),
links AS (
    SELECT * FROM made
    UNPIVOT (value_key FOR attribute IN (artist_key, album_key, genre_key, usual_genre_key))
    WHERE attribute <> 'album_key' OR is_described
)
SELECT
    mention_key,
    item_key,
    'name' AS attribute,
    name AS value,
    NULL::INTEGER AS value_key,
    is_merged::INTEGER AS standing
FROM made
WHERE name IS NOT NULL
UNION ALL
SELECT mention_key, links.item_key, attribute, item_id, value_key, is_merged::INTEGER + if(is_described, 0, 2)
FROM links
JOIN tastedb_core.item_keys AS keys ON keys.item_key = value_key
