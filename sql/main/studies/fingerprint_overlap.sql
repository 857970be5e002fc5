-- One row per pair of a liked and a streamed scope of one level: section 4.3.3 of Matrosova et al.
-- It compares the two greedy fingerprints of each user who has both.
-- key: liked_scope, streamed_scope
WITH fingerprints AS (
    SELECT scope::VARCHAR AS scope, kind, level, user_key, list(item_key) AS items
    FROM tastedb_core.unique_items
    JOIN tastedb_core.built_in_scopes USING (scope)
    SEMI JOIN tastedb_core.listeners USING (user_key)
    WHERE method = 'greedy'
    GROUP BY ALL
),

compared AS (
    SELECT
        liked.scope AS liked_scope,
        streamed.scope AS streamed_scope,
        len(list_intersect(liked.items, streamed.items)) AS common,
        len(liked.items) + len(streamed.items) - common AS either
    FROM fingerprints AS liked
    JOIN fingerprints AS streamed USING (level, user_key)
    WHERE liked.kind = 'liked' AND streamed.kind != 'liked'
)

SELECT
    liked_scope,  -- liked_artists or liked_songs.
    streamed_scope,  -- A streamed scope of the same level.
    count(*) AS users,  -- Users who are identifiable in both.
    avg(common / either) AS mean_overlap,  -- Items in both fingerprints over those in either.
    count(*) FILTER (common > 0) / users AS share_with_any  -- Share of users with an item in both.
FROM compared
GROUP BY liked_scope, streamed_scope
