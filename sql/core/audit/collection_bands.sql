-- One row per band of collection sizes.
-- as: view
SELECT min_items, max_items, band
FROM (
    VALUES
        (1, 1, '1'), (2, 4, '2-4'), (5, 9, '5-9'), (10, 24, '10-24'), (25, 49, '25-49'),
        (50, 99, '50-99'), (100, 2147483647, '100+')
) AS bands (min_items, max_items, band)
