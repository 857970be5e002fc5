-- DuckDB calls a few functions consistent that read the clock or the environment.
SELECT function_name
FROM duckdb_functions()
WHERE function_type IN ('scalar', 'aggregate', 'macro')
    AND NOT regexp_matches(function_name, '^(current_|get_current|getenv$|age$|ago$)')
GROUP BY function_name
HAVING bool_and(coalesce(stability, 'CONSISTENT') = 'CONSISTENT') OR function_name = 'error'
