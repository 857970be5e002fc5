-- One row per scope, method and size of a unique fingerprint, for a histogram.
-- key: scope, method, size
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- How the fingerprint was found, such as greedy.
    size,  -- Items in the fingerprint.
    users,  -- Users whose fingerprint has this size.
    share,  -- Their share of the identifiable users.
    share_at_most AS cumulative_share  -- With this size or less.
FROM tastedb_core.size_counts
