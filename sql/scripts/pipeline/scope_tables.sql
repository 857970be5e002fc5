-- The tables of results, and the ledger's, that have rows for each scope.
SELECT 'tastedb_core.' || table_name
FROM duckdb_columns()
SEMI JOIN duckdb_tables() USING (table_oid)
WHERE database_name = current_database() AND schema_name = 'tastedb_core' AND column_name = 'scope'
    AND NOT starts_with(table_name, 'model_') AND table_name != 'ledger_runs'
