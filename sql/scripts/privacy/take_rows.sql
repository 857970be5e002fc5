-- Adds a file's rows to those to be checked. Gives the first row that lacks its user or its item.
-- Cells count as they are spelled, since a reader can tell two spellings apart.
-- inputs: given
INSERT INTO given BY NAME
WITH trimmed AS (
    SELECT row_number, nullif(trim($user), '') AS user_id, $columns FROM $rows
)
SELECT
    * EXCLUDE (row_number),
    $is_of_items::BOOLEAN AS is_of_items,
    CASE WHEN if(user_id IS NULL, greatest($cells) != '', greatest($item) = '') THEN row_number END
        AS faulty_row_number
FROM trimmed;

DELETE FROM given WHERE user_id IS NULL AND faulty_row_number IS NULL;

SELECT faulty_row_number, user_id FROM given WHERE faulty_row_number IS NOT NULL ORDER BY faulty_row_number LIMIT 1;
