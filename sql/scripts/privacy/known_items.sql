-- The rows to check. Whoever knows an item of a user also knows their attributes, so an item with
-- other attributes counts as another item. So does one in another number of rows, if
-- `repeats_count`. Gives the numbers of repeated rows and of items.
-- inputs: given
-- results: known_items
CREATE TEMP TABLE user_values AS
WITH beside_items AS (
    SELECT user_id, list_sort(list(DISTINCT $constants::VARCHAR[])) AS constants
    FROM given WHERE is_of_items GROUP BY user_id
),
described AS (
    SELECT user_id, list_sort(list((cells, if($repeats_count, copies, 1)))) AS descriptions
    FROM (
        SELECT user_id, $attributes::VARCHAR[] AS cells, count(*) AS copies
        FROM given WHERE NOT is_of_items GROUP BY user_id, cells
    )
    GROUP BY user_id
)
SELECT
    user_id,
    row_number() OVER ()::INTEGER AS user_number,
    dense_rank() OVER (ORDER BY (constants, descriptions)::VARCHAR)::INTEGER AS attributes_number
FROM beside_items FULL JOIN described USING (user_id);

CREATE TEMP TABLE item_numbers AS
SELECT cells, row_number() OVER ()::INTEGER AS item_number
FROM (SELECT DISTINCT struct_pack($item) AS cells FROM given WHERE is_of_items);

CREATE TEMP TABLE item_rows AS
SELECT user_number, item_number, count(*) AS copies
FROM given
JOIN user_values USING (user_id)
JOIN item_numbers ON cells IS NOT DISTINCT FROM struct_pack($item)
WHERE is_of_items
GROUP BY user_number, item_number;

-- A user who is only in a file of attributes gets one empty item, number 0, and so is checked too.
CREATE TEMP TABLE known_items AS
SELECT
    user_id,
    {
        attributes: attributes_number,
        item: coalesce(item_number, 0),
        copies: if($repeats_count, coalesce(copies, 1), 1)
    } AS item_id
FROM user_values LEFT JOIN item_rows USING (user_number);

SELECT coalesce(sum(copies - 1), 0), (SELECT count(*) FROM item_numbers) FROM item_rows;
