-- The items of a scope's greedy unique fingerprints, as the kernels number them.
SELECT "user", item
FROM tastedb_core.unique_items
JOIN tastedb_core.scope_users USING (user_key)
JOIN tastedb_core.item_ranks USING (item_key)
WHERE method = 'greedy'
ORDER BY "user", id_rank;
