-- One row per scope, method and size of unique fingerprint: figure 7 of Matrosova et al.
-- key: scope, method, size
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- greedy, random or minimum.
    size,  -- Items in a fingerprint.
    count(*) AS users,  -- Users whose fingerprint has so many.
    users / sum(users) OVER everyone AS share,  -- Their share of the identifiable users.
    sum(users) OVER (everyone ORDER BY size)
        / sum(users) OVER everyone AS share_at_most  -- The share with so many items or fewer.
FROM tastedb_core.identifiability
UNPIVOT (size FOR method IN (greedy_size AS greedy, random_size AS random, minimum_size AS minimum))
GROUP BY scope, method, size
WINDOW everyone AS (PARTITION BY scope, method)
