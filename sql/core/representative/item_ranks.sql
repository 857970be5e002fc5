-- One row per scope and item: its place in order of id, which breaks ties between neighbours.
-- The embeddings read this and not `items`, so a new name or genre does not rebuild them.
-- per: scope
SELECT scope, item_key, item, row_number() OVER (PARTITION BY scope ORDER BY id_order) AS id_rank
FROM tastedb_core.scope_items
JOIN tastedb_core.catalogue USING (item_key)
