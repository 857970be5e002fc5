-- Stores which files were read and what was set aside. Gives the reasons with their counts.
-- inputs: staged_files, refused
INSERT INTO tastedb_raw.files
SELECT file_id, $load_id, source, format, kind, rows_read FROM staged_files;

INSERT INTO tastedb_raw.set_aside
SELECT $load_id, file_id, reason, sum(row_count), min(first_row)
FROM refused
GROUP BY file_id, reason;

SELECT reason, sum(row_count) AS total FROM refused GROUP BY reason ORDER BY total DESC, reason;
