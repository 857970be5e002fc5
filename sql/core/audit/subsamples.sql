-- One row per scope and fraction of its users: the identifiable share, averaged over every
-- subsample of that size. A user is identifiable in one if it misses the rest of their crowd,
-- which has a hypergeometric chance, so nothing needs to be drawn.
-- key: scope, one_in
-- per: scope
WITH crowds AS (
    SELECT scope, crowd, sum(users) AS users FROM tastedb_core.fingerprint_outcomes GROUP BY scope, crowd
),

sizes AS (
    SELECT scope, one_in, users AS everyone, users // one_in AS drawn
    FROM tastedb_core.audited_scopes, unnest([1, 2, 4, 10, 20, 40]) AS fractions (one_in)
    WHERE drawn >= 5
),

chances AS (
    SELECT
        *,
        CASE
            WHEN crowd = 1 THEN 1
            WHEN crowd - 1 > everyone - drawn THEN 0
            ELSE exp(
                lgamma(everyone - crowd + 1) - lgamma(everyone - crowd - drawn + 2)
                - lgamma(everyone) + lgamma(everyone - drawn + 1)
            )
        END AS chance
    FROM sizes
    JOIN crowds USING (scope)
)

SELECT scope, one_in, drawn AS users, sum(chance * users ORDER BY crowd) / everyone AS share
FROM chances
GROUP BY scope, one_in, drawn, everyone
