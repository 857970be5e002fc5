-- Every table and view in the warehouse, with its schema hash if tastedb made it. A table carries
-- the hash as its comment. A view's comment is for people, so it carries the hash in an alias.
SELECT
    lower(schema_name || '.' || table_name) AS name,
    'TABLE' AS kind,
    if(schema_name = 'tastedb_core', regexp_extract(comment, '^tastedb (\w+)$', 1), '') AS schema_hash,
    sql
FROM duckdb_tables()
WHERE database_name = current_database()
UNION ALL
SELECT
    lower(schema_name || '.' || view_name) AS name,
    'VIEW',
    if(contains(sql, ' AS "tastedb ' || name || ' '), regexp_extract(sql, ' (\w+)";\s*$', 1), ''),
    sql
FROM duckdb_views()
WHERE database_name = current_database() AND NOT internal
