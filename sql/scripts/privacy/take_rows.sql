-- Adds a file's rows to those to be checked. Gives the first row that lacks its user or its item.
-- Cells count as they are spelled, since a reader can tell two spellings apart.
-- inputs: given
CREATE TEMP VIEW taken AS
SELECT
    row_number,
    nullif(trim($user), '') AS user_id,
    $is_of_items::BOOLEAN AS is_of_items,
    list_max($item) != '' AS has_item,
    list_max($cells) != '' AS has_cells,
    $columns
FROM $rows;

INSERT INTO given BY NAME
SELECT * EXCLUDE (row_number, has_item, has_cells) FROM taken WHERE user_id IS NOT NULL;

SELECT row_number, user_id
FROM taken
WHERE if(user_id IS NULL, has_cells, NOT has_item)
ORDER BY row_number
LIMIT 1;
