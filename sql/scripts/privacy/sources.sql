-- What was loaded, by format and kind. A file's name may be that of its owner, so only the five
-- largest files are named, without their folders, and none whose name contains a user's id.
WITH files AS (
    SELECT
        *,
        parse_filename(source) AS name,
        row_number() OVER (ORDER BY rows_read DESC, source, load_id) <= 5 AS is_large
    FROM load_files
    JOIN (SELECT load_id, loaded_at FROM loads) USING (load_id)
),

nameable AS (
    SELECT DISTINCT name
    FROM (FROM files WHERE is_large AND format = 'table')
    WHERE NOT EXISTS (
        FROM tastedb_raw.users WHERE contains(lower(name), lower(user_id))
    )
)

SELECT
    nameable.name,
    format,
    kind,
    count(*) AS files,
    sum(rows_read)::BIGINT AS rows_read,
    max(loaded_at)::DATE AS last_loaded
FROM files
LEFT JOIN nameable USING (name)
GROUP BY ALL
ORDER BY rows_read DESC, nameable.name, format, kind
