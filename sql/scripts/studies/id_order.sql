-- For each item of a scope in turn, its place in order of id.
SELECT id_order FROM tastedb_core.scope_items JOIN tastedb_core.catalogue USING (item_key)
ORDER BY item;
