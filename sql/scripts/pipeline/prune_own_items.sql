-- Takes out the items that only a removed scope named.
DELETE FROM tastedb_core.own_items
WHERE (level, item_id) NOT IN (SELECT (level, item_id) FROM tastedb_core.own_pairs WHERE item_key IS NULL);
