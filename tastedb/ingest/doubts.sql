-- Notes on what was loaded as it stands, but is probably not what was meant.
WITH rounded AS (
    SELECT min(id) AS id
    FROM (
        SELECT user_id AS id FROM spelled_users
        UNION ALL SELECT coalesce(song_id, item_id, album_id, artist_id) FROM spelled_music
    )
    WHERE contains(id, 'E+') AND regexp_full_match(id, '\d[.,]\d+E\+\d\d')
),
described AS MATERIALIZED (
    SELECT item_id FROM described_music WHERE kind = 'items' AND level = 'item' AND item_id IS NOT NULL
),
known AS (
    SELECT level, count(DISTINCT item_id) AS ids
    FROM (
        SELECT level, coalesce(song_id, mentions.item_id, album_id, artist_id) AS item_id
        FROM tastedb_raw.mentions AS mentions
    )
    JOIN described USING (item_id)
    GROUP BY level
)
SELECT format('Ids such as {} look rounded by a spreadsheet, which can make two of them one.', id)
FROM rounded
WHERE id IS NOT NULL
UNION ALL
SELECT format(
    '{1:,} of these ids are those of loaded {0}s, but the columns do not say so, and they name none. '
    || 'If they should, undo this load and add --map {0}_id=COLUMN --map {0}=COLUMN.',
    arg_max(level, ids), max(ids)
)
FROM known
HAVING NOT bool_or(level = 'item')
