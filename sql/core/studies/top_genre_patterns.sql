-- One row per listener and best-supported genre sequence, among those with `min_genres` different
-- genres or more: whether their most listened genre is in it.
WITH tops AS (
    SELECT user_key, item_key, value AS genre
    FROM tastedb_core.heard_values
    JOIN tastedb_core.items ON level = 'genre' AND item_id = value_id
    WHERE feature = 'genre' AND is_top
)

SELECT user_key, min_genres, genre, list_contains(value_keys, item_key) AS has_top_genre
FROM tastedb_core.sequences
JOIN tops USING (user_key)
JOIN unnest([1, 2]) AS kinds (min_genres) ON list_unique(value_keys) >= min_genres
WHERE feature = 'genre'
QUALIFY support = max(support) OVER (PARTITION BY user_key, min_genres)
