-- A hash of each item's id. Its number would change with other users' likes.
SELECT md5_number_lower(item_id) AS seed
FROM tastedb_core.scope_items
JOIN tastedb_core.catalogue USING (item_key)
WHERE scope = $scope
ORDER BY scope_items.item
