-- The accounts of a scope whose collections hide many others, by their ids.
SELECT user_id, hiding_accounts.items, users_hidden
FROM tastedb_core.hiding_accounts
JOIN tastedb_core.users USING (user_key)
WHERE scope = $scope
ORDER BY users_hidden DESC, user_id
