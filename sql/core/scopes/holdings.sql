-- One row per scope, user and item that the user holds there: the set that stands for them.
-- as: view
FROM tastedb_core.built_in_holdings
UNION ALL
SELECT scope, user_key, item_key FROM tastedb_core.own_pairs WHERE item_key IS NOT NULL
UNION ALL
SELECT scope, user_key, own_items.item_key
FROM tastedb_core.own_pairs AS pairs
JOIN tastedb_core.own_items USING (level, item_id)
WHERE pairs.item_key IS NULL
