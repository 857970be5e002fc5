-- A source's loads, and the cursor from which to go on. A pull stores only what the earlier ones
-- lack, so its cursor holds only while none of those is undone, and the definition is the same.
WITH pulls AS (
    SELECT *, row_number() OVER (ORDER BY load_id) - 1 = earlier_pulls AS is_intact
    FROM tastedb_raw.loads
    WHERE source_name = $source
)
SELECT
    list(load_id ORDER BY load_id),
    arg_max_null(cursor, load_id) FILTER (is_intact AND loaded_at >= defined_at)
FROM pulls
JOIN tastedb_raw.definitions ON kind = 'source' AND name = $source;
