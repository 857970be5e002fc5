-- One row per scope, method, measure and tenth of its range: figure 10 of Matrosova et al.
-- It is over the users whose unique fingerprint has a score. Empty tenths have no row.
-- key: scope, method, measure, score_from
WITH compared AS (
    SELECT scope, method, item_accuracy, genre_accuracy, recall
    FROM tastedb_core.fingerprint_scores
    SEMI JOIN (
        FROM tastedb_core.fingerprint_scores WHERE method = 'unique' AND recall IS NOT NULL
    ) USING (scope, user_key)
)

SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    measure,  -- item_accuracy, genre_accuracy or recall.
    least(floor(score * 10), 9) / 10 AS score_from,  -- The tenth's lower end; the last includes 1.
    count(*) AS users,  -- Users whose score is in it.
    users / sum(users) OVER (PARTITION BY scope, method, measure) AS share  -- Their share.
FROM compared
UNPIVOT (score FOR measure IN (item_accuracy, genre_accuracy, recall))
GROUP BY scope, method, measure, score_from
