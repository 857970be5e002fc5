-- One row per scope, item and one of the items nearest to it in the space of embeddings.
-- key: scope, item_id, rank
WITH ranks AS (
    -- unnest would hide the number of rows from the planner, which would then hash them all.
    -- The setting `neighbors` is at most 1,000.
    SELECT range AS rank
    FROM range(1, 1001)
    WHERE range <= (SELECT max(len(neighbor_keys)) FROM tastedb_core.neighbors)
)

SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    item.item_id,  -- The item's id.
    item.item_name,  -- The item's name.
    rank,  -- 1 for the nearest neighbour. An item is not its own neighbour.
    neighbor.item_id AS neighbor_id,  -- The neighbour's id.
    neighbor.item_name AS neighbor_name,  -- The neighbour's name.
    millionths[rank] / 1e6 AS similarity  -- The cosine of the two embeddings, to six decimals.
FROM tastedb_core.neighbors
JOIN tastedb_core.catalogue AS item USING (item_key)
CROSS JOIN ranks
JOIN tastedb_core.catalogue AS neighbor ON neighbor.item_key = neighbor_keys[rank]
