-- One row per item that only a user's own scope names, with a number that sorts it by id among
-- the loaded items.
WITH merged AS (
    SELECT item_key, level, item_id, id_order FROM tastedb_core.items
    WHERE EXISTS (FROM tastedb_core.own_items)
    UNION ALL
    SELECT *, NULL FROM tastedb_core.own_items
)
SELECT
    item_key,
    level,
    item_id,
    coalesce(max(merged.id_order) OVER by_id, 0)::BIGINT * 2147483648
        + count(*) FILTER (item_key < 0) OVER by_id AS id_order
FROM merged
WINDOW by_id AS (ORDER BY item_id, level ROWS UNBOUNDED PRECEDING)
QUALIFY item_key < 0
