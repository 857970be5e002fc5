-- One row per scope, item and one of the items nearest to it in the space of embeddings.
-- key: scope, item_id, rank
WITH ranked AS (
    SELECT
        scope,
        item_id,
        item_name,
        generate_subscripts(neighbor_keys, 1) AS rank,
        unnest(neighbor_keys) AS neighbor_key,
        unnest(millionths) AS millionths
    FROM tastedb_core.neighbors
    JOIN tastedb_core.catalogue USING (item_key)
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    ranked.item_id,  -- The item's id.
    ranked.item_name,  -- The item's name.
    rank,  -- 1 for the nearest neighbour. An item is not its own neighbour.
    neighbor.item_id AS neighbor_id,  -- The neighbour's id.
    neighbor.item_name AS neighbor_name,  -- The neighbour's name.
    millionths / 1e6 AS similarity  -- The cosine of the two embeddings, to six decimals.
FROM ranked
JOIN tastedb_core.catalogue AS neighbor ON neighbor.item_key = ranked.neighbor_key
