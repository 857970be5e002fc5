-- Saves a pull's cursor with its load.
UPDATE tastedb_raw.loads SET cursor = $cursor, earlier_pulls = $earlier WHERE load_id = $load_id;
