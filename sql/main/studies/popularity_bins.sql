-- One row per scope and popularity bin that has items: table 1 of Matrosova et al.
-- key: scope, bin
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    bin,  -- 0 has the most popular items.
    items,  -- Items in the bin.
    min_fans,  -- Fans of the least popular of them.
    max_fans,  -- Fans of the most popular.
    likes,  -- Pairs of a user and one of those items.
    likes / sum(likes) OVER (PARTITION BY scope) AS share  -- Their share of all pairs.
FROM tastedb_core.bins
