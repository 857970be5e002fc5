-- One row per scope and method: mean scores of a fifth of the users, with embeddings and
-- neighbours from the other four fifths. `tastedb refresh --only studies` builds it.
-- key: scope, method
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    count(*) AS users,  -- Held-out users with a score.
    avg(k) AS mean_k,  -- Mean number of items in a fingerprint.
    avg(item_accuracy) AS mean_item_accuracy,  -- Mean share of the predicted items that are held.
    avg(genre_accuracy) AS mean_genre_accuracy,  -- Mean overlap of predicted and held genres.
    avg(recall) AS mean_recall,  -- Mean share of the user's other items that are predicted.
    sampled_users  -- Size of the sample that was split, in a large crowd; null if everyone was.
FROM tastedb_core.unseen_scores
LEFT JOIN tastedb_core.unseen_samples USING (scope)
WHERE recall IS NOT NULL
GROUP BY scope, method, sampled_users
