-- One row per credit (an artist's own id, or name: and a folded name) that other rows or aliases
-- say more about. `stem` stands for the artist in the ids of their songs and albums.
-- key: credit
WITH credits AS (
    SELECT name_id AS credit, own_id AS item_id FROM tastedb_core.artist_ids_by_name
    UNION ALL SELECT own_id, own_id FROM tastedb_core.artist_ids_by_name
    UNION ALL SELECT item_id, item_id FROM tastedb_core.artist_merges
),
merged AS (
    SELECT credit, coalesce(target_id, item_id) AS id, id <> item_id AS is_merged
    FROM (SELECT credit, min(item_id) AS item_id FROM credits GROUP BY credit)
    LEFT JOIN tastedb_core.artist_merges USING (item_id)
),
names AS (
    SELECT own_id AS id, min(name_id) AS name_id FROM tastedb_core.artist_ids_by_name GROUP BY own_id
)
SELECT
    merged.*,
    coalesce(substr(if(starts_with(id, 'name:'), id, name_id), 6), 'ID ' || id) AS stem,
    hash(md5_number(concat(id, chr(0), stem, is_merged))) AS digest
FROM merged
LEFT JOIN names USING (id)
