-- One row per number of segments tried.
-- key: k
SELECT
    k,  -- The number of segments.
    sse,  -- Squared distances from all users' entropies to their nearest centroids, summed.
    is_chosen  -- Whether `segments` has this k: the curve's knee, or the `segments` setting.
FROM tastedb_core.sse_curve
