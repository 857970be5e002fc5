-- The history outlives a dropped tastedb_core, so its numbers count too.
SELECT coalesce(max(run_id), 0) + 1
FROM (SELECT run_id FROM tastedb_core.ledger_runs UNION ALL SELECT run_id FROM tastedb_raw.history)
