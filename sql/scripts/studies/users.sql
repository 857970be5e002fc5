-- A scope's users, in the order in which the kernels number them.
SELECT user_key, items, seed, crowd
FROM tastedb_core.scope_users
JOIN tastedb_core.crowds USING (scope, user_key)
ORDER BY "user";
