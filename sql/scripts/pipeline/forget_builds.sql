-- Has the runner forget that it built these steps and tables, or with `is_total` any.
DELETE FROM tastedb_core.ledger_builds WHERE $is_total OR step IN $steps;
DELETE FROM tastedb_core.ledger_listeners WHERE $is_total OR step IN $steps;
DELETE FROM tastedb_core.ledger_digests WHERE table_name IN $tables;
