-- One row per scope and each of the 20 items that stand in most users' minimum fingerprints.
-- An item that serves for one user is left out: naming it would hand out that user's fingerprint.
-- key: scope, item_key
-- per: scope
WITH used AS (
    SELECT item_key, count(*) AS users
    FROM tastedb_core.unique_items
    WHERE method = 'minimum'
    GROUP BY item_key
    HAVING count(*) > 1
)

SELECT item_key, users, fans, row_number() OVER (ORDER BY users DESC, item) AS rank
FROM used
JOIN tastedb_core.scope_items USING (item_key)
QUALIFY rank <= 20
