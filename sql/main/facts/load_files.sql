-- One row per file, sheet or list that a load read.
SELECT
    load_id,  -- The load.
    source,  -- The file, followed by the member or sheet.
    format,  -- The recognised format; table for any table of your own.
    kind,  -- likes, listens, items or users.
    rows_read  -- Rows of data in it.
FROM tastedb_raw.files
