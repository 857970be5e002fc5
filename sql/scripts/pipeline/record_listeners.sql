-- Notes the listeners of a partition as built by a step, and counts them.
DELETE FROM tastedb_core.ledger_listeners WHERE step = $step AND $partition;
INSERT INTO tastedb_core.ledger_listeners
SELECT $step, user_key, digest FROM $listeners WHERE $partition;
