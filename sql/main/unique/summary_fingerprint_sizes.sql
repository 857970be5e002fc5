-- One row per scope, method and size of a unique fingerprint, for a histogram.
-- key: scope, method, size
WITH sizes AS (
    SELECT
        scope,
        unnest(['greedy', 'random', 'minimum']) AS method,
        unnest([greedy_size, random_size, minimum_size]) AS size
    FROM tastedb_core.identifiability
    WHERE is_identifiable
),

counted AS (
    SELECT scope, method, size, count(*) AS users
    FROM sizes
    GROUP BY scope, method, size
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- greedy, random or minimum.
    size,  -- Items in the fingerprint.
    users,  -- Users whose fingerprint has this size.
    users / sum(users) OVER everyone AS share,  -- Their share of the identifiable users.
    sum(users) OVER up_to / sum(users) OVER everyone AS cumulative_share  -- With this size or less.
FROM counted
WINDOW everyone AS (PARTITION BY scope, method), up_to AS (PARTITION BY scope, method ORDER BY size)
