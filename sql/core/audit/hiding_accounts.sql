-- One row per scope and account whose collection hides many others from the paper's measure.
-- The 63 largest accounts are tried, each as one bit. One is listed if it holds all the items of
-- half the users, or of 1% of them whom no account outside those 63 would hide.
-- key: scope, user_key
-- per: scope
WITH largest AS (
    SELECT scope, user_key, items, 1::BIGINT << "user" AS account_bit
    FROM tastedb_core.scope_users
    WHERE "user" < 63
),

item_holders AS (
    SELECT scope, item_key, bit_or(account_bit) AS holders
    FROM tastedb_core.holdings
    JOIN largest USING (scope, user_key)
    GROUP BY scope, item_key
),

set_holders AS (
    SELECT scope, user_key, count(*) AS items, bit_and(coalesce(holders, 0)) AS holders
    FROM tastedb_core.holdings
    LEFT JOIN item_holders USING (scope, item_key)
    GROUP BY scope, user_key
),

hidden AS (
    SELECT
        scope,
        set_holders.items,
        holders,
        crowd = bit_count(holders) + (account_bit IS NULL)::INTEGER AS by_largest_only,
        count(*) AS users
    FROM set_holders
    JOIN tastedb_core.crowds USING (scope, user_key)
    LEFT JOIN largest USING (scope, user_key)
    WHERE crowd > 1 AND holders != 0
    GROUP BY ALL
),

accounts AS (
    SELECT
        scope,
        user_key,
        largest.items,
        sum(users)::BIGINT AS users_hidden,
        sum(if(by_largest_only, users, 0)) AS hidden_by_largest_only
    FROM largest
    JOIN hidden USING (scope)
    WHERE holders & account_bit != 0 AND hidden.items < largest.items
    GROUP BY ALL
)

SELECT scope, user_key, accounts.items, users_hidden
FROM accounts
JOIN tastedb_core.audited_scopes USING (scope)
WHERE users_hidden >= 3 AND (2 * users_hidden >= users OR 100 * hidden_by_largest_only >= users)
