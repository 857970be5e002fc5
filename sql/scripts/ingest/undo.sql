-- Deletes all that one load brought, and revives the rows that it ended.
DELETE FROM tastedb_raw.likes WHERE load_id = $load_id;
DELETE FROM tastedb_raw.unlikes WHERE load_id = $load_id;
DELETE FROM tastedb_raw.replacements WHERE load_id = $load_id;
DELETE FROM tastedb_raw.plays WHERE load_id = $load_id;
DELETE FROM tastedb_raw.episodes WHERE load_id = $load_id;
DELETE FROM tastedb_raw.descriptions WHERE load_id = $load_id;
DELETE FROM tastedb_raw.zones WHERE load_id = $load_id;
DELETE FROM tastedb_raw.attributes WHERE load_id = $load_id;
DELETE FROM tastedb_raw.set_aside WHERE load_id = $load_id;
DELETE FROM tastedb_raw.files WHERE load_id = $load_id;
DELETE FROM tastedb_raw.loads WHERE load_id = $load_id;

UPDATE tastedb_raw.likes SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.unlikes SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.replacements SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.plays SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.episodes SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.descriptions SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.zones SET ended_by = NULL WHERE ended_by = $load_id;
UPDATE tastedb_raw.attributes SET ended_by = NULL WHERE ended_by = $load_id;
