-- One row per user who is present in all the time windows, over whom windows are compared.
-- as: view
WITH windows AS (
    SELECT scope, user_key
    FROM tastedb_core.scope_users
    JOIN tastedb_core.built_in_scopes USING (scope)
    WHERE kind = 'window'
)

SELECT user_key
FROM windows
GROUP BY user_key
HAVING count(*) = (SELECT count(DISTINCT scope) FROM windows)
