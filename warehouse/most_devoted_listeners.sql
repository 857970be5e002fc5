-- The listeners who give the largest share of their listens to one artist.
SELECT user_id, value AS artist, supports.listens, round(support, 2) AS share
FROM supports
JOIN profiles USING (user_id)
WHERE feature = 'artist' AND is_top AND profiles.listens >= 20
ORDER BY support DESC, user_id
LIMIT 20;
