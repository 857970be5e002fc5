-- One row per scope and method: table 4 of Matrosova et al., accuracy and optimal k.
-- The time windows are compared over the users who are present in all of them.
-- key: scope, method
WITH windows AS (
    SELECT scope, user_key
    FROM tastedb_core.scope_users
    WHERE starts_with(scope::VARCHAR, 'streamed_artists_')
),

in_every_window AS (
    SELECT user_key
    FROM windows
    GROUP BY user_key
    HAVING count(*) = (SELECT count(DISTINCT scope) FROM windows)
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- kmedoids, random, random_best_k (random at its own best k), coverage or unique.
    count(*) AS users,  -- Users with a score.
    avg(k) AS mean_k,  -- Mean number of items in a fingerprint: for kmedoids, the optimal k.
    stddev(k) AS sd_k,  -- Its sample standard deviation.
    avg(item_accuracy) AS mean_item_accuracy,  -- Mean share of the predicted items that are held.
    stddev(item_accuracy) AS sd_item_accuracy,  -- Its sample standard deviation.
    avg(genre_accuracy) AS mean_genre_accuracy,  -- Mean overlap of predicted and held genres.
    stddev(genre_accuracy) AS sd_genre_accuracy,  -- Its sample standard deviation.
    avg(recall) AS mean_recall  -- Mean share of the user's other items that are predicted.
FROM tastedb_core.fingerprint_scores
WHERE recall IS NOT NULL
    AND (NOT starts_with(scope, 'streamed_artists_') OR user_key IN (FROM in_every_window))
GROUP BY scope, method
