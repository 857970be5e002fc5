-- The tables that tastedb did not make.
SELECT schema_name, table_name
FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name NOT IN ('tastedb_raw', 'tastedb_core')
ORDER BY ALL;
