-- Gives keys to the items that only users' own scopes name, and finds each such scope's level.
CREATE TEMP TABLE held AS SELECT DISTINCT * EXCLUDE user_key FROM tastedb_core.own_pairs;

INSERT INTO tastedb_core.own_items
SELECT
    (SELECT coalesce(min(item_key), 0) FROM tastedb_core.own_items)
        - row_number() OVER (ORDER BY level, item_id),
    level,
    item_id
FROM (SELECT DISTINCT level, item_id FROM held WHERE item_key IS NULL)
ANTI JOIN tastedb_core.own_items USING (level, item_id);

INSERT INTO tastedb_core.own_scopes
SELECT scope, if(min(level) = max(level), min(level), 'item')
FROM (
    SELECT scope, coalesce(items.level, held.level) AS level
    FROM held
    LEFT JOIN tastedb_core.items USING (item_key)
)
GROUP BY scope;
