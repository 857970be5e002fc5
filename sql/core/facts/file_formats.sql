-- One row per loaded file. It is stored, so that `plays` stays whole between an undo and a refresh.
SELECT file_id, format FROM tastedb_raw.files
