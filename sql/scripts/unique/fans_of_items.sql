-- Who holds each of some items. Users are numbered from 0, those who hold the most of them first.
WITH held AS (
    SELECT user_key, item_key, count(*) OVER (PARTITION BY user_key) AS items
    FROM tastedb_core.holdings
    WHERE scope = $scope AND item_key IN (SELECT unnest($keys::INTEGER[]))
)

SELECT dense_rank() OVER (ORDER BY items DESC, id_order) - 1 AS "user", item_key
FROM held
JOIN tastedb_core.users USING (user_key);
