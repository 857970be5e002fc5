-- One row per scope and user: how popular their items are, and how varied.
-- key: scope, user_id
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    user_id,  -- The user's id.
    mainstreaminess,  -- Mean over their items of the share of all likes that go to items with as many fans or fewer.
    breadth  -- 1 less the mean cosine of their items' embeddings with their centroid; null without embeddings.
FROM tastedb_core.mainstreaminess
LEFT JOIN tastedb_core.breadths USING (scope, user_key)
JOIN tastedb_core.users USING (user_key)
