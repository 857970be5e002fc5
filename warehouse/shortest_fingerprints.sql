-- Users with large collections whom very few artists single out.
SELECT user_id, items, string_agg(item_name, ' + ' ORDER BY position) AS fingerprint
FROM identifiability
JOIN unique_fingerprints USING (scope, user_id)
WHERE scope = 'liked_artists' AND method = 'minimum'
GROUP BY user_id, items
ORDER BY count(*), items DESC, user_id
LIMIT 20;
