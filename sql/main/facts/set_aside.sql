-- One row per loaded file and reason for which rows of it were set aside.
SELECT
    files.load_id,  -- The load.
    source,  -- The file, followed by the member or sheet.
    reason,  -- Why the rows were set aside.
    sum(row_count)::BIGINT AS row_count,  -- How many rows.
    min(first_row) AS first_row  -- The place of the first among the file's rows of data, from 1; null if unknown.
FROM tastedb_raw.set_aside AS set_aside
JOIN tastedb_raw.files AS files USING (file_id)
GROUP BY files.load_id, file_id, source, reason
