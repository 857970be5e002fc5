-- How much of the rest of a collection each kind of fingerprint predicts.
SELECT method, users, round(mean_k, 1) AS mean_size, round(mean_recall, 3) AS mean_recall
FROM representative_by_scope
WHERE scope = 'liked_artists'
ORDER BY mean_recall DESC, method;
