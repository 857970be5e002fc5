-- How much the other users overlap with this one, in bands of 5%, and what the closest ones share.
-- Overlap is the items that both hold over those that either holds.
WITH held AS NOT MATERIALIZED (
    SELECT user_key, item_key FROM tastedb_core.holdings WHERE scope = $scope
),

own AS (
    SELECT item_key FROM held WHERE user_key = $user_key
),

common AS MATERIALIZED (
    FROM held SEMI JOIN own USING (item_key) WHERE user_key != $user_key
),

others AS MATERIALIZED (
    SELECT user_key, "user", 100 * shared / (items + (SELECT count(*) FROM own) - shared) AS overlap
    FROM (SELECT user_key, count(*) AS shared FROM common GROUP BY user_key)
    JOIN tastedb_core.scope_users USING (user_key)
    WHERE scope = $scope
),

closest AS MATERIALIZED (
    SELECT user_key FROM others WHERE overlap >= $least_overlap
    UNION
    (SELECT user_key FROM others ORDER BY overlap DESC, "user" LIMIT $closest)
),

shared AS (
    SELECT item_key, count(*) AS users
    FROM common
    SEMI JOIN closest USING (user_key)
    GROUP BY item_key
)

SELECT
    (SELECT count(*) FROM others WHERE overlap >= $least_overlap) AS alike,
    (SELECT count(*) FROM closest) AS closest,
    (SELECT histogram((floor(overlap / 5) * 5)::INTEGER) FROM others) AS bands,
    (
        SELECT min_by(struct_pack(item_id, item_name, artist, users), (-users, id_order), 8)
        FROM shared JOIN tastedb_core.catalogue USING (item_key)
    ) AS items
