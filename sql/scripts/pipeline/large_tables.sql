-- The tables that are worth a vacuum, each with its rows, the deleted ones included.
SELECT schema_name || '.' || table_name, estimated_size
FROM duckdb_tables()
WHERE database_name = current_database() AND starts_with(schema_name, 'tastedb_') AND estimated_size > 0
