-- One row per scope and popularity bin.
-- key: scope, bin
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    bin,  -- 0 has the most popular items.
    items,  -- Items in the bin.
    likes AS holdings,  -- Pairs of a user and one of these items.
    min_fans,  -- Fans of its least popular item.
    max_fans  -- Fans of its most popular item.
FROM tastedb_core.bins
