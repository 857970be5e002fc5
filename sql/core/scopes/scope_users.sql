-- One row per scope and user: their collection's size, their seed, and their number for the kernels.
-- Users are numbered from 0, largest collection first, so a search meets likely rivals early.
-- key: scope, user_key
-- per: scope
WITH collections AS (
    SELECT user_key, count(*)::INTEGER AS items
    FROM tastedb_core.holdings
    GROUP BY user_key
)

SELECT
    user_key,
    (row_number() OVER (ORDER BY items DESC, id_order) - 1)::INTEGER AS "user",
    items,
    md5_number_lower(getvariable('seed') || ':' || user_id) AS seed
FROM collections
JOIN tastedb_core.users USING (user_key)
ORDER BY user_key
