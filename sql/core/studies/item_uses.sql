-- One row per scope, item and source: how many collections, or fingerprints of a method, have it.
-- per: scope
SELECT scope, 'all' AS source, item_key, fans AS uses FROM tastedb_core.scope_items
UNION ALL
SELECT scope, method, item_key, count(*)::INTEGER FROM tastedb_core.unique_items GROUP BY ALL
