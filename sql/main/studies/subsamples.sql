-- One row per scope, method and number of users: table 2 of Matrosova et al. Fingerprints are
-- found anew in repeated random subsamples of 10, 100, ... users. The last row is the whole scope.
-- key: scope, method, users
WITH whole AS (
    SELECT
        scope,
        count(*) OVER (PARTITION BY scope) AS users,
        1 AS draw,
        greedy_size,
        random_size
    FROM tastedb_core.identifiability
),

sizes AS (
    FROM (FROM tastedb_core.subsample_sizes UNION ALL BY NAME FROM whole)
    UNPIVOT INCLUDE NULLS (size FOR method IN (greedy_size AS greedy, random_size AS random))
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- greedy or random.
    users,  -- Users in each subsample.
    max(draw) AS draws,  -- Subsamples of this size.
    count(size) / count(*) AS identifiable_share,  -- The mean share that is identifiable in one.
    min(size) AS min_size,  -- Items in the smallest fingerprint of any of them.
    max(size) AS max_size,  -- Items in the largest.
    median(size) AS median_size,  -- The median size.
    avg(size) AS mean_size,  -- The mean size.
    stddev(size) AS sd_size  -- Its sample standard deviation.
FROM sizes
GROUP BY scope, method, users
