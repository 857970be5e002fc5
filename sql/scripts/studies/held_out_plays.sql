-- How much each scored user has played a scope's items: the like's weight, or else their listens.
-- inputs: scored_users
WITH heard AS (
    SELECT user_key, unnest([artist_key, album_key, song_key]) AS item_key, weight
    FROM tastedb_core.listens
    SEMI JOIN scored_users USING (user_key)
),

listened AS (
    SELECT user_key, item_key, sum(weight) AS listens
    FROM heard
    SEMI JOIN tastedb_core.scope_items USING (item_key)
    GROUP BY ALL
),

liked AS (
    SELECT user_key, item_key, weight
    FROM tastedb_core.likes
    SEMI JOIN scored_users USING (user_key)
)

SELECT "row", item, coalesce(weight, listens)::DOUBLE AS plays
FROM listened
FULL JOIN liked USING (user_key, item_key)
JOIN scored_users USING (user_key)
JOIN tastedb_core.scope_items USING (item_key)
WHERE plays IS NOT NULL;
