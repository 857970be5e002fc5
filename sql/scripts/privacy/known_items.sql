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
SELECT user_id, (constants, descriptions)::VARCHAR AS attributes
FROM beside_items FULL JOIN described USING (user_id);

CREATE TEMP TABLE item_rows AS
SELECT user_id, $item::VARCHAR AS item, count(*) AS copies FROM given WHERE is_of_items GROUP BY user_id, item;

-- A user who is only in a file of attributes gets one empty item, and so is checked too.
CREATE TEMP TABLE known_items AS
SELECT user_id, concat(attributes, item, if($repeats_count, copies, 1)) AS item_id
FROM user_values LEFT JOIN item_rows USING (user_id);

SELECT coalesce(sum(copies - 1), 0), count(DISTINCT item) FROM item_rows;
