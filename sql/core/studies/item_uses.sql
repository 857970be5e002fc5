-- One row per scope, item and source: how many collections, or fingerprints of a method, have it.
-- per: scope
SELECT scope, 'all' AS source, item_key, fans AS uses FROM tastedb_core.scope_items
UNION ALL
SELECT scope, 'greedy', item_key, count(*)::INTEGER FROM tastedb_core.greedy_items GROUP BY ALL
UNION ALL
SELECT scope, 'random', item_key, count(*)::INTEGER FROM tastedb_core.random_items GROUP BY ALL
UNION ALL
SELECT scope, 'minimum', item_key, count(*)::INTEGER FROM tastedb_core.minimum_items GROUP BY ALL
