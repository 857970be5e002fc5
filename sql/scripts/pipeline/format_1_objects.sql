-- The tables and views that release 0.1.0 made. It listed them in ledger_shapes, and marked none.
-- If that list is lost, its views are told by their names, their comments and what they read.
CREATE SCHEMA IF NOT EXISTS tastedb_core;
CREATE TABLE IF NOT EXISTS tastedb_core.ledger_shapes (table_name VARCHAR);

WITH listed AS (SELECT table_name AS name FROM tastedb_core.ledger_shapes)
SELECT 'VIEW', lower(schema_name || '.' || view_name) AS name
FROM duckdb_views()
WHERE database_name = current_database()
    AND regexp_matches(sql, 'tastedb_core\.|tastedb_raw\.|VIEW tastedb_core')
    AND (name IN (FROM listed) OR NOT EXISTS (FROM listed) AND name IN $names AND comment LIKE 'One row%')
UNION ALL
SELECT 'TABLE', schema_name || '.' || table_name AS name
FROM duckdb_tables()
WHERE database_name = current_database()
    AND schema_name = 'tastedb_core'
    AND (name IN (FROM listed) OR table_name = 'ledger_shapes');
