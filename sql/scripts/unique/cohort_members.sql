-- A scope's users who have a value for one attribute.
SELECT user_key, "user", crowd, value
FROM tastedb_core.user_attributes
JOIN tastedb_core.scope_users USING (user_key)
JOIN tastedb_core.crowds USING (scope, user_key)
WHERE attribute = $attribute;
