-- The tables whose rows come from the user, each with the name under which they know it.
SELECT
    schema_name,
    table_name,
    CASE
        WHEN schema_name != 'tastedb_core' THEN schema_name || '.' || table_name
        WHEN table_name = 'own_items' THEN 'main.holdings'
        ELSE 'main.' || table_name[7:]
    END
FROM duckdb_tables()
WHERE database_name = current_database()
    AND schema_name != 'tastedb_raw'
    AND (schema_name != 'tastedb_core' OR table_name = 'own_items' OR starts_with(table_name, 'model_'))
ORDER BY ALL;
