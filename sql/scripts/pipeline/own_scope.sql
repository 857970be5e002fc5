-- Stores the distinct pairs of a user's own scope. Only users whom the warehouse has can be in it,
-- so a forgotten one never returns. Gives the pairs stored, whether other users' were left out,
-- and how many of the items were never loaded.
INSERT INTO $table
SELECT DISTINCT
    user_key,
    item_key,
    CASE WHEN item_key IS NULL THEN level END,
    CASE WHEN item_key IS NULL THEN item_id END
FROM (
    SELECT user_id::VARCHAR AS user_id, level::VARCHAR AS level, item_id::VARCHAR AS item_id
    FROM $query
)
LEFT JOIN tastedb_core.users USING (user_id)
LEFT JOIN tastedb_core.items USING (level, item_id)
WHERE level IS NOT NULL AND item_id IS NOT NULL;

CREATE TEMP TABLE strangers AS SELECT EXISTS (FROM $table WHERE user_key IS NULL) AS exist;
DELETE FROM $table WHERE user_key IS NULL;

SELECT
    (SELECT count(*) FROM $table),
    (FROM strangers),
    (SELECT count(DISTINCT (level, item_id)) FROM $table WHERE item_key IS NULL);
