-- One row per scope and item: how many users hold it.
-- key: scope, item_id
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    fans,  -- Users who hold the item.
    bin  -- Popularity bin: 0 has the most popular items, and bins hold about equal likes.
FROM tastedb_core.scope_items
JOIN tastedb_core.catalogue USING (item_key)
