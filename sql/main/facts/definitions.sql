-- One row per scope, model or source that was made with `tastedb define`.
-- key: kind, name
SELECT
    kind,  -- scope, model or source.
    name,  -- The name that it was given.
    query,  -- Its SQL.
    defined_at,  -- When it was last defined, in UTC.
    CASE WHEN kind != 'source' THEN
        built.facts_version IS DISTINCT FROM meta.facts_version
    END AS is_behind  -- Whether a refresh is due, or its query failed at the last one. Null for a source.
FROM tastedb_raw.definitions
LEFT JOIN tastedb_core.ledger_families AS built ON family = name
CROSS JOIN tastedb_raw.meta
