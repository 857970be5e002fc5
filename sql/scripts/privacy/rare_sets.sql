-- The users whose exact set fewer than k users have.
-- inputs: checked_pairs
WITH sets AS (SELECT holder, list_sort(list(item)) AS items FROM checked_pairs GROUP BY holder)
SELECT unnest(list(holder)) AS holder FROM sets GROUP BY items HAVING count(*) < $k
