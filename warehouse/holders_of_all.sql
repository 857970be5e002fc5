-- Who holds all of these artists. To ask about others, replace the SELECT in `wanted`, as in
-- SELECT DISTINCT item_id FROM holdings WHERE item_name IN ('Blur', 'Doves').
WITH wanted AS (
    SELECT item_id
    FROM item_popularity
    WHERE scope = 'liked_artists'
    ORDER BY fans DESC, item_id
    LIMIT 2
)

SELECT user_id
FROM holdings
JOIN wanted USING (item_id)
WHERE scope = 'liked_artists'
GROUP BY user_id
HAVING count(*) = (SELECT count(*) FROM wanted)
ORDER BY user_id;
