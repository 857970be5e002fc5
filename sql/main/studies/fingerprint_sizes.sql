-- One row per scope, method and size of unique fingerprint: figure 7 of Matrosova et al.
-- key: scope, method, size
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- How the fingerprint was found, such as greedy.
    size,  -- Items in a fingerprint.
    users,  -- Users whose fingerprint has so many.
    share,  -- Their share of the identifiable users.
    share_at_most  -- The share with so many items or fewer.
FROM tastedb_core.size_counts
