-- The comments in main. A table's or view's own comment has no column.
WITH comments AS (
    SELECT database_name, schema_name, table_name, column_name, comment FROM duckdb_columns()
    UNION ALL
    SELECT database_name, schema_name, table_name, NULL, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, NULL, comment FROM duckdb_views()
)
SELECT table_name, column_name, comment
FROM comments
WHERE database_name = current_database() AND schema_name = 'main';
