-- Adds one batch to the staging tables, and gives its number of rows.
-- inputs: batch_users, batch_music, user_values, music_values, row_values, trimmed, first_tag

-- DuckDB estimates a data frame at one row, and would build its hash tables from it.
SET disabled_optimizers = 'join_order,build_side_probe_side';

INSERT INTO row_values BY NAME
SELECT $user_offset + batch_users.rowid AS user_ref, $music_offset + batch_music.rowid AS music_ref, $row_columns
FROM $batch AS source
JOIN batch_users ON $same_user
JOIN batch_music ON $same_music;

RESET disabled_optimizers;

INSERT INTO user_values BY NAME
SELECT $file_id AS file_id, $user_offset + rowid AS user_ref, row_count, first_row, $user_texts
FROM batch_users;

INSERT INTO music_values BY NAME
SELECT $file_id AS file_id, $music_offset + rowid AS music_ref, row_count, first_row, $music_texts
FROM batch_music;

DROP TABLE batch_music;

SELECT coalesce(sum(row_count), 0) FROM batch_users;
