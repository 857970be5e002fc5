-- One row per scope: whether item_neighbors is exact, and if not, how close a sample came.
-- key: scope
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    items,  -- Items with an embedding.
    sampled = 0 AS is_exact,  -- Whether each item was compared with every other.
    sampled,  -- Items whose neighbours were checked against an exact search.
    recall  -- The share of their true neighbours that were found; 1 when exact.
FROM tastedb_core.neighbor_searches
