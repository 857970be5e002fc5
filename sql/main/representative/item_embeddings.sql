-- One row per scope and item with an embedding: where its fans place it among the other items.
-- key: scope, item_id
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    embedding  -- Its row of V·Σ in the SVD, of unit length unless the setting normalize is false.
FROM tastedb_core.embeddings
JOIN tastedb_core.catalogue USING (item_key)
