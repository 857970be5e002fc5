-- The ten nearest neighbours of the most popular artist.
WITH favourite AS (
    SELECT scope, item_id
    FROM item_popularity
    WHERE scope = 'liked_artists'
    ORDER BY fans DESC, item_id
    LIMIT 1
)

SELECT item_name AS artist, rank, neighbor_name AS neighbor
FROM item_neighbors
JOIN favourite USING (scope, item_id)
WHERE rank <= 10
ORDER BY rank;
