-- New items for a user, best first. The candidates are the neighbours of their representative
-- fingerprint. Each item that they hold votes for its own neighbours among those, the nearer the
-- more. Neighbours lean to the obscure, so votes are weighed by the root of the fans. Popular items
-- fill up a list that would be short.
WITH known AS (
    SELECT scope, item_key FROM tastedb_core.holdings WHERE user_key = $user_key
),

own AS (
    SELECT item_key FROM known WHERE scope = $scope
),

near AS (
    SELECT
        item_key AS own_key,
        unnest(neighbor_keys) AS item_key,
        generate_subscripts(neighbor_keys, 1) AS nearness
    FROM tastedb_core.neighbors
    WHERE scope = $scope AND neighbors.item_key IN (FROM own)
),

fingerprint AS (
    SELECT item_key AS own_key, weight
    FROM tastedb_core.representative_items
    WHERE method = 'kmedoids' AND scope = $scope AND user_key = $user_key
),

candidates AS (
    -- Someone with one embedded item has no fingerprint, and that item stands in for it.
    SELECT item_key, arg_min(own_key, (nearness, id_order)) AS anchor
    FROM near
    LEFT JOIN fingerprint USING (own_key)
    JOIN (SELECT item_key AS own_key, id_order FROM tastedb_core.catalogue) USING (own_key)
    WHERE weight IS NOT NULL OR NOT EXISTS (FROM fingerprint)
    GROUP BY item_key
),

votes AS (
    -- Whole numbers, whose sum is the same in any order.
    SELECT item_key, sum(1000000 // (nearness + 100)) AS votes, count(*) AS voters
    FROM near
    GROUP BY item_key
),

best AS (
    SELECT item_key, anchor, voters, fans, item, round(votes * sqrt(fans) / 1e6, 4) AS score
    FROM tastedb_core.scope_items
    ANTI JOIN known USING (item_key)
    LEFT JOIN (candidates JOIN votes USING (item_key)) USING (item_key)
    WHERE scope = $scope AND (anchor IS NOT NULL OR fans >= getvariable('min_fans'))
    ORDER BY score DESC NULLS LAST, fans DESC, item
    LIMIT $wanted
)

SELECT
    row_number() OVER (ORDER BY score DESC NULLS LAST, fans DESC, item) AS rank,
    found.item_id,
    found.item_name,
    if(found.level = 'artist', NULL, found.artist) AS artist,
    score,
    fans,
    anchoring.item_id AS near_id,
    anchoring.item_name AS near_name,
    voters - 1 AS also_near
FROM best
JOIN tastedb_core.catalogue AS found USING (item_key)
LEFT JOIN tastedb_core.catalogue AS anchoring ON anchoring.item_key = anchor
ORDER BY rank
