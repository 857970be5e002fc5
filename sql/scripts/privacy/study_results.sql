-- The main results of Matrosova et al. for one scope, to set a release beside its original.
WITH collections AS (
    SELECT
        count(*) AS "users",
        avg(items) AS "items per user",
        avg(is_identifiable::INTEGER) AS "identifiable share",
        avg(minimum_size) AS "items in a minimum fingerprint",
        avg(greedy_size) AS "items in a greedy fingerprint",
        avg(random_size) AS "items in a random fingerprint"
    FROM identifiability
    WHERE scope = $scope
),

popularity AS (
    SELECT count(*) AS "items", avg((fans = 1)::INTEGER) AS "share of items with one fan"
    FROM item_popularity
    WHERE scope = $scope
),

figures AS (SELECT COLUMNS(*)::DOUBLE FROM collections, popularity),

summaries AS (FROM representative_by_scope WHERE scope = $scope AND method != 'unique'),

genres AS (
    SELECT genre, sum(fans) / sum(sum(fans)) OVER () AS share
    FROM tastedb_core.scope_items
    JOIN tastedb_core.catalogue USING (item_key)
    WHERE scope = $scope AND genre IS NOT NULL
    GROUP BY genre
)

SELECT 1 AS part, result, value, contains(result, 'share') AS is_share
FROM figures UNPIVOT INCLUDE NULLS (value FOR result IN (COLUMNS(*)))
UNION ALL
SELECT 2, 'items in a representative fingerprint', mean_k, false FROM summaries WHERE method = 'kmedoids'
UNION ALL
(SELECT 2, 'item accuracy of ' || method, mean_item_accuracy, true FROM summaries ORDER BY method)
UNION ALL
(SELECT 3, 'share of likes for ' || genre, share, true FROM genres ORDER BY share DESC, genre)
