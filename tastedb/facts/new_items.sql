-- The items without a key, numbered on from the last.
SELECT
    (SELECT coalesce(max(item_key), 0) FROM tastedb_core.item_keys) + row_number() OVER () AS item_key,
    level,
    item_id
FROM (
    SELECT DISTINCT level, item_id
    FROM tastedb_core.named_items
    ANTI JOIN tastedb_core.item_keys USING (level, item_id)
)
