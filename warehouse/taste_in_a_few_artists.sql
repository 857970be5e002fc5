-- The artists that stand for each of the ten largest collections, weightiest first.
WITH collectors AS (
    SELECT scope, user_id, items
    FROM identifiability
    WHERE scope = 'liked_artists'
    ORDER BY items DESC, user_id
    LIMIT 10
)

SELECT user_id, items, string_agg(item_name, ', ' ORDER BY weight DESC, item_id) AS artists
FROM representative_fingerprints
JOIN collectors USING (scope, user_id)
WHERE method = 'kmedoids'
GROUP BY user_id, items
ORDER BY items DESC, user_id;
