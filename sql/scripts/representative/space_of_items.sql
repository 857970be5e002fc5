-- Those of some items that have an embedding in the scope, in order of id.
SELECT item_key, embedding, neighbor_keys
FROM tastedb_core.embeddings
JOIN tastedb_core.neighbors USING (item_key)
WHERE item_key IN (SELECT unnest($keys::INTEGER[]))
ORDER BY place;
