-- One row per scope and method: table 4 of Matrosova et al., accuracy and optimal k.
-- The time windows are compared over the users who are present in all of them.
-- key: scope, method
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    count(*) AS users,  -- Users with a score.
    avg(k) AS mean_k,  -- Mean number of items in a fingerprint: for kmedoids, the optimal k.
    stddev(k) AS sd_k,  -- Its sample standard deviation.
    avg(item_accuracy) AS mean_item_accuracy,  -- Mean share of the predicted items that are held.
    stddev(item_accuracy) AS sd_item_accuracy,  -- Its sample standard deviation.
    avg(genre_accuracy) AS mean_genre_accuracy,  -- Mean overlap of predicted and held genres.
    stddev(genre_accuracy) AS sd_genre_accuracy,  -- Its sample standard deviation.
    avg(recall) AS mean_recall  -- Mean share of the user's other items that are predicted.
FROM tastedb_core.fingerprint_scores
WHERE recall IS NOT NULL AND (
    scope NOT IN (SELECT scope FROM tastedb_core.built_in_scopes WHERE kind = 'window')
    OR user_key IN (FROM tastedb_core.in_every_window)
)
GROUP BY scope, method
