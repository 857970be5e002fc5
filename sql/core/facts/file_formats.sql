-- One row per loaded file. It is stored, so that `main.plays` loses no row between an undo and the
-- next refresh.
SELECT file_id, format FROM tastedb_raw.files
