-- How much the other users overlap with this one, in bands of 5%, and what the similar ones share.
-- Overlap is the items that both hold over those that either holds.
WITH held AS NOT MATERIALIZED (
    SELECT user_key, item_key FROM tastedb_core.holdings WHERE scope = getvariable('scope')
),

own AS (
    SELECT item_key FROM held WHERE user_key = getvariable('user_key')
),

common AS MATERIALIZED (
    FROM held SEMI JOIN own USING (item_key) WHERE user_key != getvariable('user_key')
),

others AS MATERIALIZED (
    SELECT user_key, 100 * shared // (items + (SELECT count(*) FROM own) - shared) AS overlap
    FROM (SELECT user_key, count(*) AS shared FROM common GROUP BY user_key)
    JOIN tastedb_core.scope_users USING (user_key)
    WHERE scope = getvariable('scope')
),

shared AS (
    SELECT item_key, count(*) AS users
    FROM common
    SEMI JOIN (FROM others WHERE overlap >= getvariable('least_overlap')) USING (user_key)
    GROUP BY item_key
)

SELECT
    (SELECT count(*) FROM others WHERE overlap >= getvariable('least_overlap')) AS alike,
    (SELECT histogram(overlap // 5 * 5) FROM others) AS bands,
    (
        SELECT min_by(struct_pack(item_name, users), (-users, id_order), 8)
        FROM shared JOIN tastedb_core.items USING (item_key)
    ) AS items
