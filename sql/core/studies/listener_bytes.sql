-- One row per listener: the bytes that their listens and their profile take, written out with
-- names in UTF-8 and 8 bytes for each number or time. A profile is 11 indicators, each value with
-- its support, the tops and representative sets by name, and each sequence with its support.
WITH named AS (
    SELECT
        user_key,
        sum(listens * strlen(value)) FILTER (feature NOT IN ('weekday', 'time_slot')) AS in_listens,
        sum(8 + strlen(value) * (1 + is_top::INTEGER + is_representative::INTEGER)) AS in_profile
    FROM tastedb_core.heard_values
    GROUP BY user_key
),

sequenced AS (
    SELECT user_key, sum(strlen(item_name) + if(position = 1, 8, 0)) AS in_sequences
    FROM (
        SELECT user_key, unnest(value_keys) AS item_key, generate_subscripts(value_keys, 1) AS position
        FROM tastedb_core.sequences
    )
    JOIN tastedb_core.items USING (item_key)
    GROUP BY user_key
)

SELECT
    user_key,
    (8 * counted.listens + in_listens)::BIGINT AS listens,
    (8 * 11 + in_profile + coalesce(in_sequences, 0))::BIGINT AS profile
FROM (SELECT user_key, listens FROM tastedb_core.periods WHERE month IS NULL) AS counted
JOIN named USING (user_key)
LEFT JOIN sequenced USING (user_key)
