-- The distinct users and the distinct music of one batch.
-- results: batch_users, batch_music
CREATE OR REPLACE TEMP TABLE batch_users AS
SELECT count(*) AS row_count, $first_row AS first_row, $user_columns
FROM $batch GROUP BY ALL HAVING row_count > 0;

CREATE OR REPLACE TEMP TABLE batch_music AS
SELECT count(*) AS row_count, $first_row AS first_row, $votes AS votes, $music_columns
FROM $batch GROUP BY ALL HAVING row_count > 0;
