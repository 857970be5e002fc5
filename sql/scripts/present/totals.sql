-- The size of the warehouse, for `status` and the crowd's page.
SELECT
    (SELECT format_version FROM tastedb_raw.meta) AS format_version,
    (SELECT count(*) FROM loads) AS loads,
    (SELECT count(*) FROM users) AS users,
    (SELECT count(*) FROM items) AS items,
    (SELECT count(*) FROM tastedb_core.likes) AS likes,
    coverage.*
FROM coverage
