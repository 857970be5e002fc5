-- Adds a file's rows to those to be checked. Gives the first row that lacks its user or its item.
-- An item is all that a row says of it, as spelled: a reader can tell two spellings apart.
-- inputs: given
CREATE TEMP VIEW taken AS
SELECT
    row_number,
    nullif(trim(user_id::VARCHAR), '') AS user_id,
    nullif(rtrim(array_to_string([coalesce(trim(cell), '') FOR cell IN $cells], chr(31)), chr(31)), '') AS item_id
FROM $rows;

INSERT INTO given SELECT user_id, item_id FROM taken WHERE user_id IS NOT NULL;

SELECT row_number, user_id FROM taken WHERE (user_id IS NULL) != (item_id IS NULL)
ORDER BY row_number LIMIT 1;
