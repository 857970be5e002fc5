-- One row per scope, method and band of collection sizes: table 3 of Matrosova et al.
-- key: scope, method, min_items
WITH bands (min_items, max_items, band) AS (
    VALUES
        (1, 24, '<25'), (25, 49, '25-49'), (50, 74, '50-74'), (75, 99, '75-99'),
        (100, 149, '100-149'), (150, 2147483647, '150+')
)

SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    band,  -- Items that these users hold.
    min_items,  -- The band's lower end, to sort by.
    count(*) AS users,  -- Users with a score.
    avg(item_accuracy) AS mean_item_accuracy,  -- Mean share of the predicted items that are held.
    stddev(item_accuracy) AS sd_item_accuracy,  -- Its sample standard deviation.
    avg(genre_accuracy) AS mean_genre_accuracy,  -- Mean overlap of predicted and held genres.
    stddev(genre_accuracy) AS sd_genre_accuracy,  -- Its sample standard deviation.
    avg(recall) AS mean_recall  -- Mean share of the user's other items that are predicted.
FROM tastedb_core.fingerprint_scores
JOIN bands ON items BETWEEN min_items AND max_items
WHERE recall IS NOT NULL
GROUP BY scope, method, band, min_items
