-- The ten users most like one user, by the Jaccard similarity of their liked artists: the artists
-- that both like, over those that either does. To choose the user, write SELECT 'alice' in `chosen`.
WITH chosen (user_id) AS (
    SELECT user_id
    FROM identifiability
    WHERE scope = 'liked_artists'
    ORDER BY items DESC, user_id
    LIMIT 1
),

theirs AS (
    SELECT item_id FROM holdings JOIN chosen USING (user_id) WHERE scope = 'liked_artists'
),

overlap AS (
    SELECT scope, user_id, count(*) AS shared
    FROM holdings
    JOIN theirs USING (item_id)
    WHERE scope = 'liked_artists' AND user_id NOT IN (FROM chosen)
    GROUP BY scope, user_id
)

SELECT user_id, shared, shared / (items + (SELECT count(*) FROM theirs) - shared) AS similarity
FROM overlap
JOIN identifiability USING (scope, user_id)
ORDER BY similarity DESC, user_id
LIMIT 10;
