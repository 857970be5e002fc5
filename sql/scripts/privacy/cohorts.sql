-- Each user of a scope: their seed, and a number for their values of these attributes.
-- Lacking a value shows in the data too, so it counts as a value of its own.
WITH known AS (
    SELECT user_key, list_sort(list([attribute, value])) AS attribute_values
    FROM tastedb_core.user_attributes
    WHERE list_contains($attributes::VARCHAR[], attribute)
    GROUP BY user_key
)

SELECT seed, dense_rank() OVER (ORDER BY attribute_values) AS cohort
FROM tastedb_core.scope_users
LEFT JOIN known USING (user_key)
WHERE scope = $scope
ORDER BY "user"
