-- For PostgreSQL. One row per table, view or other relation of a schema: the comment on its mark,
-- the name of its first key, and what depends on it.
WITH viewed AS (
    SELECT refobjid AS table_oid, ev_class::regclass::text AS view_name, attname::text AS column_name
    FROM pg_depend
    JOIN pg_rewrite ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid
    LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
    WHERE refclassid = 'pg_class'::regclass AND deptype = 'n'
)
SELECT
    relname::text,
    (
        SELECT obj_description(oid, 'pg_constraint')
        FROM pg_constraint
        WHERE conrelid = relation.oid AND conname = $mark
    ) AS mark,
    (
        SELECT conname::text
        FROM pg_constraint
        WHERE conrelid = relation.oid AND contype IN ('p', 'u')
        ORDER BY contype, oid
        LIMIT 1
    ) AS key_name,
    ARRAY(SELECT DISTINCT view_name FROM viewed WHERE table_oid = relation.oid) AS views,
    ARRAY(SELECT column_name FROM viewed WHERE table_oid = relation.oid) AS viewed_columns,
    ARRAY(SELECT conrelid::regclass::text FROM pg_constraint WHERE confrelid = relation.oid) AS referrers
FROM pg_class AS relation
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = $schema;
