-- One row per scope: what was audited, and under which settings.
-- The hash rests on ids and attributes alone, so it is the same in any warehouse that has them.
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

attributes AS (
    SELECT user_key, list_sort(list([attribute, value]))::VARCHAR AS attribute_values
    FROM tastedb_core.user_attributes
    GROUP BY user_key
),

totals AS (
    SELECT
        scope,
        count(*) AS users,
        sum(size)::BIGINT AS holdings,
        sha256(
            array_to_string(list_sort(list(md5(concat(set_hash, ':', user_id, attribute_values)))), '')
        ) AS data_hash
    FROM sets
    JOIN tastedb_core.users USING (user_key)
    LEFT JOIN attributes USING (user_key)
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
