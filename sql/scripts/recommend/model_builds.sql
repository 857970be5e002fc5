-- A row if the scope's item model is built. It can be current when the rest of its family is not.
SELECT
    builds.facts_version != meta.facts_version
    OR $scope IN (SELECT family FROM main.freshness WHERE is_behind) AS is_behind
FROM tastedb_core.ledger_builds AS builds, tastedb_raw.meta
WHERE step = 'item_model' AND scope = $scope;
