-- One row per scope, method and size of a unique fingerprint.
-- as: view
SELECT
    scope::VARCHAR AS scope,
    method::VARCHAR AS method,
    position AS size,
    count(*) AS users,
    users / sum(users) OVER everyone AS share,
    sum(users) OVER (everyone ORDER BY position) / sum(users) OVER everyone AS share_at_most
FROM tastedb_core.unique_items
WHERE crowd = 1
GROUP BY scope, method, position
WINDOW everyone AS (PARTITION BY scope, method)
