-- The rows to check. Whoever knows an item of a user also knows their attributes, so an item with
-- other attributes counts as another item. Gives the numbers of rows and of items.
-- inputs: given
-- results: known_items
CREATE TEMP TABLE user_values AS
SELECT user_id, $attributes::VARCHAR[] AS attributes FROM given GROUP BY user_id;

CREATE TEMP TABLE item_rows AS
SELECT user_id, $item AS item FROM given WHERE list_count(item) > 0;

CREATE TEMP TABLE known_items AS
SELECT user_id, dense_rank() OVER (ORDER BY attributes, item) AS item_id
FROM item_rows JOIN user_values USING (user_id);

SELECT count(*), count(DISTINCT item) FROM item_rows;
