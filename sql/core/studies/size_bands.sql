-- One row per band of collection sizes, by which power users are compared. Each has its own bit,
-- and a band of larger collections a higher one.
-- as: view
SELECT
    min_items,
    lead(min_items) OVER (ORDER BY min_items) - 1 AS max_items,
    1 << (row_number() OVER (ORDER BY min_items) - 1) AS bit
FROM unnest([1, 5, 10, 25, 50, 100, 250, 500, 750, 1000]) AS bands (min_items)
