-- Brings `item_values` up to date, for the items whose mentions have changed.
-- A row's genre is the own genre of its subject, and a usual one of its album and artist.
-- A song is on many albums, so only a table of items gives it one.
CREATE OR REPLACE TEMP VIEW used AS
SELECT *, hash(xor(hash(mention_key, enum_code(role), is_described), digest)) AS row_digest
FROM (
    SELECT *, mention_key IN (SELECT mention_key FROM tastedb_core.descriptions) AS is_described
    FROM tastedb_core.mention_items
)
ANTI JOIN tastedb_core.unused_mentions USING (mention_key);

-- An item's stored digest cancels out those of its mentions, unless they have changed.
CREATE OR REPLACE TEMP TABLE changed AS
SELECT item_key
FROM (
    SELECT item_key, row_digest FROM used WHERE $is_incremental
    UNION ALL SELECT item_key, digest FROM tastedb_core.item_values
)
GROUP BY item_key
HAVING bit_xor(row_digest) <> 0;

DELETE FROM tastedb_core.item_values WHERE item_key IN (FROM changed);

INSERT INTO tastedb_core.item_values BY NAME
WITH said AS (
    SELECT
        item_key,
        CASE WHEN spelling IS NOT NULL THEN mention_key END AS name_mention_key,
        role,
        spelling,
        artist_key,
        CASE WHEN is_described THEN album_key END AS album_key,
        CASE WHEN is_subject THEN genre_key END AS own_genre_key,
        CASE WHEN NOT is_subject THEN genre_key END AS usual_genre_key,
        row_digest
    FROM used
    WHERE NOT $is_incremental OR item_key IN (FROM changed)
)
SELECT
    item_key,
    arg_min(role, name_mention_key) AS name_role,
    min(COLUMNS(* EXCLUDE (item_key, role, row_digest))),
    coalesce(min(spelling) < max(spelling), false) AS is_name_disputed,
    coalesce(
        min(artist_key) < max(artist_key) OR min(album_key) < max(album_key)
        OR min(own_genre_key) < max(own_genre_key) OR min(usual_genre_key) < max(usual_genre_key),
        false
    ) AS is_link_disputed,
    bit_xor(row_digest) AS digest
FROM said
GROUP BY item_key;
