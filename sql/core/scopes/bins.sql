-- One row per scope and popularity bin that has items.
-- as: view
SELECT
    scope,
    bin,
    count(*) AS items,
    min(fans) AS min_fans,
    max(fans) AS max_fans,
    sum(fans)::BIGINT AS likes
FROM tastedb_core.scope_items
GROUP BY scope, bin
