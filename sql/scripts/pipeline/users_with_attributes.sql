SELECT *
FROM (
$users
)
LEFT JOIN (
    SELECT user_id, $columns
    FROM tastedb_core.user_attributes
    JOIN (SELECT user_key, user_id FROM tastedb_core.users) USING (user_key)
    GROUP BY user_id
) USING (user_id)
