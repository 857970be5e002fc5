-- Gives keys to the items that only users' own scopes name, and finds each such scope's level.
CREATE TEMP TABLE unloaded AS
SELECT DISTINCT scope, level, item_id FROM tastedb_core.own_pairs WHERE item_key IS NULL;

INSERT INTO tastedb_core.own_items
SELECT
    (SELECT coalesce(min(item_key), 0) FROM tastedb_core.own_items)
        - row_number() OVER (ORDER BY level, item_id),
    level,
    item_id
FROM (SELECT DISTINCT level, item_id FROM unloaded)
ANTI JOIN tastedb_core.own_items USING (level, item_id);

INSERT INTO tastedb_core.own_scopes
SELECT scope, if(min(level) = max(level), min(level), 'item')
FROM (
    SELECT scope, level FROM unloaded
    UNION ALL
    SELECT scope, level
    FROM (SELECT DISTINCT scope, item_key FROM tastedb_core.own_pairs)
    JOIN tastedb_core.items USING (item_key)
)
GROUP BY scope;
