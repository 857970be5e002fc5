-- One row per scope, band of collection sizes and outcome of the searches: how many users have it.
-- per: scope
WITH bands (min_items, max_items, band) AS (
    VALUES
        (1, 1, '1'), (2, 4, '2-4'), (5, 9, '5-9'), (10, 24, '10-24'), (25, 49, '25-49'),
        (50, 99, '50-99'), (100, 2147483647, '100+')
)

SELECT scope, band, min_items, crowd, random_size, minimum_size, is_proven, count(*) AS users
FROM tastedb_core.identifiability
JOIN bands ON items BETWEEN min_items AND max_items
GROUP BY ALL
