-- One row per scope: what was audited, and under which settings.
-- The hash rests on ids alone, so it is the same in any warehouse that has the same sets.
-- key: scope
-- per: scope
WITH hashed_items AS (
    SELECT scope, item_key, md5_number_lower(item_id) AS item_hash
    FROM tastedb_core.scope_items
    JOIN tastedb_core.catalogue USING (item_key)
),

sets AS (
    SELECT scope, user_key, count(*) AS size, sum(item_hash) AS set_hash
    FROM tastedb_core.holdings
    JOIN hashed_items USING (scope, item_key)
    GROUP BY scope, user_key
),

totals AS (
    SELECT
        scope,
        count(*) AS users,
        sum(size)::BIGINT AS holdings,
        sha256(array_to_string(list_sort(list(md5(set_hash || ':' || user_id))), '')) AS data_hash
    FROM sets
    JOIN tastedb_core.users USING (user_key)
    GROUP BY scope
)

SELECT
    totals.*,
    items,
    getvariable('seed')::BIGINT AS seed,
    getvariable('min_play_seconds')::BIGINT AS min_play_seconds,
    getvariable('as_of')::DATE AS as_of,
    getvariable('timezone')::VARCHAR AS timezone
FROM totals
JOIN (SELECT scope, count(*) AS items FROM hashed_items GROUP BY scope) USING (scope)
