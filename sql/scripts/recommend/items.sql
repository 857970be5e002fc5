-- New items for a user, best first. An item's score is the sum of its weights in the rows of the
-- items that they hold. Popular items fill up a list that would be short.
WITH known AS (
    SELECT scope, item_key
    FROM tastedb_core.holdings
    JOIN tastedb_core.scopes USING (scope)
    WHERE user_key = $user_key AND (kind IN ('liked', 'streamed') OR scope = $scope)
),

items AS NOT MATERIALIZED (
    SELECT item_key, item, fans FROM tastedb_core.scope_items WHERE scope = $scope
),

terms AS (
    SELECT item_key AS near_key, unnest(target_keys) AS item_key, unnest(weights) AS weight
    FROM tastedb_core.item_weights
    WHERE scope = $scope AND item_weights.item_key IN (SELECT item_key FROM known WHERE scope = $scope)
),

scores AS (
    SELECT item_key, sum(weight)::BIGINT AS score, max(weight) AS strongest
    FROM terms
    GROUP BY item_key
    HAVING score > 0
),

popular AS (
    FROM (FROM items ANTI JOIN known USING (item_key) ORDER BY fans DESC, item LIMIT $wanted)
    SEMI JOIN (FROM tastedb_core.item_weights WHERE scope = $scope) USING (item_key)
),

best AS (
    FROM (
        FROM scores JOIN items USING (item_key) ANTI JOIN known USING (item_key)
        UNION ALL BY NAME
        FROM popular ANTI JOIN scores USING (item_key)
    )
    ORDER BY score DESC NULLS LAST, fans DESC, item
    LIMIT $wanted
),

-- A held item counts as a reason if it has a quarter of the strongest one's weight.
reasons AS (
    SELECT
        best.item_key,
        min_by(near_key, (-weight, -near.fans, near.item), 2) AS near_keys,
        count(*) - 1 AS also_near
    FROM terms
    JOIN best USING (item_key)
    JOIN (FROM items SEMI JOIN known USING (item_key)) AS near ON near.item_key = near_key
    WHERE 4 * weight >= strongest
    GROUP BY best.item_key
),

names AS (
    SELECT item_key, item_id, item_name, if(level = 'artist', NULL, artist) AS artist
    FROM tastedb_core.catalogue
    WHERE item_key IN (SELECT item_key FROM best UNION ALL SELECT unnest(near_keys) FROM reasons)
)

SELECT
    row_number() OVER (ORDER BY score DESC NULLS LAST, fans DESC, item) AS rank,
    names.item_id,
    names.item_name,
    names.artist,
    score / 1e5 AS score,
    fans,
    strongest_name.item_id AS near_id,
    strongest_name.item_name AS near_name,
    also_near,
    [strongest_name, second_name][:also_near + 1] AS near_items
FROM best
JOIN names USING (item_key)
LEFT JOIN reasons USING (item_key)
LEFT JOIN names AS strongest_name ON strongest_name.item_key = near_keys[1]
LEFT JOIN names AS second_name ON second_name.item_key = near_keys[2]
ORDER BY rank
