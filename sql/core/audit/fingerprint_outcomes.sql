-- One row per scope, band of collection sizes and outcome of the searches: how many users have it.
-- per: scope
SELECT scope, band, min_items, crowd, random_size, minimum_size, is_proven, count(*) AS users
FROM tastedb_core.identifiability
JOIN tastedb_core.collection_bands ON items BETWEEN min_items AND max_items
GROUP BY ALL
