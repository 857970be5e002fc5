-- The twenty artists with the most fans.
SELECT item_name AS artist, fans
FROM item_popularity
WHERE scope = 'liked_artists'
ORDER BY fans DESC, item_id
LIMIT 20;
