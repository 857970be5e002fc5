-- Numbers the users and items of a table with user_id and item_id, the rarest item first.
-- Gives the numbers of users, items and distinct pairs.
-- results: checked_users, checked_items, checked_pairs, checked_groups
CREATE OR REPLACE TEMP TABLE checked_users AS
SELECT user_id, (row_number() OVER () - 1)::INTEGER AS holder FROM $table GROUP BY user_id;

CREATE OR REPLACE TEMP TABLE checked_items AS
SELECT item_id, (row_number() OVER (ORDER BY count(*), item_id) - 1)::INTEGER AS item
FROM $table GROUP BY item_id;

CREATE OR REPLACE TEMP TABLE checked_pairs AS
SELECT DISTINCT holder, item
FROM $table JOIN checked_users USING (user_id) JOIN checked_items USING (item_id);

-- A group is the users who have exactly the same set.
CREATE OR REPLACE TEMP VIEW checked_groups AS
WITH sets AS (SELECT holder, list_sort(list(item)) AS items FROM checked_pairs GROUP BY holder)
SELECT unnest(list(holder)) AS holder, min(holder) AS group_number, count(*) AS members
FROM sets GROUP BY items;

SELECT (SELECT count(*) FROM checked_users), (SELECT count(*) FROM checked_items), count(*)
FROM checked_pairs;
