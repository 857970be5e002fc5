-- The items of a scope that its users like or have streamed in another, as the kernels number them.
SELECT "user", item
FROM tastedb_core.known_items
JOIN tastedb_core.scope_items USING (item_key)
JOIN tastedb_core.scope_users USING (user_key)
WHERE held_in != $scope;
