-- One row per scope, population and method: mean scores. The populations are `everyone`;
-- `identifiable`, whose unique fingerprint has a score; and `embedded_unique`, those of them whose
-- unique items all have an embedding, so that each can predict something.
-- key: scope, population, method
WITH identifiable AS (
    SELECT scope, user_key
    FROM tastedb_core.fingerprint_scores
    WHERE method = 'unique' AND recall IS NOT NULL
),

with_unembedded_item AS (
    SELECT scope, user_key
    FROM tastedb_core.representative_items
    ANTI JOIN tastedb_core.embeddings USING (scope, item_key)
    WHERE method = 'unique'
),

members AS (
    SELECT 'everyone' AS population, scope, user_key FROM tastedb_core.scope_users
    UNION ALL
    SELECT 'identifiable', * FROM identifiable
    UNION ALL
    SELECT 'embedded_unique', * FROM identifiable ANTI JOIN with_unembedded_item USING (scope, user_key)
)

SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    population,  -- everyone, identifiable or embedded_unique.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    count(*) AS users,  -- Users with a score.
    avg(k) AS mean_k,  -- Mean number of items in a fingerprint.
    avg(item_accuracy) AS mean_item_accuracy,  -- Mean share of the predicted items that are held.
    avg(genre_accuracy) AS mean_genre_accuracy,  -- Mean overlap of predicted and held genres.
    avg(recall) AS mean_recall  -- Mean share of the user's other items that are predicted.
FROM tastedb_core.fingerprint_scores
JOIN members USING (scope, user_key)
WHERE recall IS NOT NULL
GROUP BY scope, population, method
