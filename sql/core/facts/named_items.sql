-- One row per mention and item that it names, at any level.
-- as: view
SELECT mention_key, role, 'artist' AS level, item_id, name, folded, is_merged
FROM tastedb_core.credits
UNION ALL
SELECT mention_key, level, level, item_id, name, folded, false
FROM tastedb_core.titles
