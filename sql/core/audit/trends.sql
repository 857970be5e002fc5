-- One row per scope with at least 20 users: the identifiable share as a power of the population,
-- fitted from a quarter of the users up to all. The same fit from a fortieth up to a tenth is
-- tested against the share that was measured.
-- key: scope
-- per: scope
WITH fits AS (
    SELECT
        scope,
        one_in >= 10 AS is_test,
        max(users) AS users,
        arg_max(share, users) AS share,
        regr_slope(ln(greatest(share, 1e-12)), ln(users) ORDER BY users) AS exponent
    FROM tastedb_core.subsamples
    GROUP BY scope, is_test
    HAVING count(*) = 3
)

SELECT
    scope,
    whole.users,
    whole.share,
    whole.exponent,
    tenth.share * pow(whole.users / tenth.users, tenth.exponent) - whole.share AS error_from_a_tenth
FROM (FROM fits WHERE NOT is_test) AS whole
LEFT JOIN (FROM fits WHERE is_test) AS tenth USING (scope)
