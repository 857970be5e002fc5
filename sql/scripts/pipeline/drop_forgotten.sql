-- Keeps forgotten users out of a model that reads them from a file or a table of the user's own.
DELETE FROM $table
WHERE EXISTS (FROM tastedb_raw.forgotten)
    AND sha256((SELECT salt FROM tastedb_raw.meta) || user_id::VARCHAR) IN (FROM tastedb_raw.forgotten);
