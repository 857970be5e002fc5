-- From which popularity bins each method takes its items. Bin 0 is the most popular.
SELECT method, bin, round(count(*) / sum(count(*)) OVER (PARTITION BY method), 3) AS share
FROM unique_fingerprints
JOIN item_popularity USING (scope, item_id)
WHERE scope = 'liked_artists'
GROUP BY method, bin
ORDER BY method, bin;
