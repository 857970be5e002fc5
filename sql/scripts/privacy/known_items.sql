-- The rows to check. Whoever knows an item of a user also knows their attributes, so an item with
-- other attributes counts as another item. Gives the numbers of rows and of items.
-- inputs: given
-- results: known_items
CREATE TEMP TABLE user_values AS
SELECT user_id, $attributes::VARCHAR[]::VARCHAR AS attributes FROM given GROUP BY user_id;

CREATE TEMP TABLE item_rows AS
SELECT user_id, $item::VARCHAR AS item FROM given WHERE list_count($item) > 0;

-- A user who is only in a file of attributes gets one empty item, and so is checked too.
CREATE TEMP TABLE known_items AS
SELECT user_id, concat(attributes, item) AS item_id
FROM user_values LEFT JOIN item_rows USING (user_id);

SELECT (SELECT count(*) FROM known_items), count(DISTINCT item) FROM item_rows;
