-- Stores which files were read and what was set aside.
-- inputs: staged_files, refused, staged_episodes
INSERT INTO tastedb_raw.files
SELECT file_id, $load_id, coalesce($source_name, source), format, kind, rows_read, if($source_name IS NULL, path, NULL)
FROM staged_files;

INSERT INTO tastedb_raw.set_aside
SELECT $load_id, file_id, reason, sum(row_count), min(first_row)
FROM refused
GROUP BY file_id, reason;

INSERT INTO tastedb_raw.episodes
SELECT $load_id, user_key, title_hash, NULL FROM staged_episodes JOIN tastedb_raw.users USING (user_id);
