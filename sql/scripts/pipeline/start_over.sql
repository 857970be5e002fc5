-- Has the ledger agree that every result is empty. The builds of the planned steps stay, without
-- their hashes, since they tell which scopes were asked for.
DELETE FROM tastedb_core.ledger_builds WHERE step NOT IN $planned;
UPDATE tastedb_core.ledger_builds SET input_hash = '', lineage_hash = '';
DELETE FROM tastedb_core.ledger_listeners;
DELETE FROM tastedb_core.ledger_digests;
