-- Numbers the users and items of a table with user_id and item_id, the rarest item first.
-- Gives the numbers of users, items and distinct pairs.
-- results: checked_users, checked_pairs
CREATE OR REPLACE TEMP TABLE checked_users AS
SELECT user_id, (row_number() OVER () - 1)::INTEGER AS holder FROM $table GROUP BY user_id;

CREATE OR REPLACE TEMP TABLE checked_pairs AS
WITH items AS (
    SELECT item_id, (row_number() OVER (ORDER BY count(*), item_id) - 1)::INTEGER AS item
    FROM $table GROUP BY item_id
)
SELECT DISTINCT holder, item
FROM $table JOIN checked_users USING (user_id) JOIN items USING (item_id);

SELECT count(DISTINCT holder), count(DISTINCT item), count(*) FROM checked_pairs;
