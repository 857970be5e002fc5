-- The items that exclusions name, by id or by any of their spellings.
WITH matched AS (
    SELECT mention_key, named.level, named.item_id, artist_folded
    FROM tastedb_core.named_items AS named
    JOIN tastedb_raw.exclusions AS exclusions
        ON exclusions.level = named.level AND exclusions.item_id = named.item_id
    UNION ALL
    SELECT mention_key, named.level, named.item_id, artist_folded
    FROM tastedb_core.named_items AS named
    JOIN tastedb_raw.exclusions AS exclusions
        ON exclusions.level = named.level AND exclusions.item_id = 'name:' || named.folded
),
narrowed AS (
    SELECT level, item_id FROM matched WHERE artist_folded IS NULL
    UNION
    SELECT level, matched.item_id
    FROM tastedb_core.credits AS credits
    JOIN matched USING (mention_key)
    WHERE artist_folded IN (credits.folded, credits.stem)
)
SELECT item_key FROM tastedb_core.item_keys SEMI JOIN narrowed USING (level, item_id)
