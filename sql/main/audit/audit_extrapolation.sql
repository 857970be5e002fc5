-- One row per scope and larger population: an extrapolation from audit_subsamples, not a measurement.
-- key: scope, population
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    users * factor AS population,  -- 2, 10 or 100 times the scope's users.
    share * pow(factor, exponent) AS extrapolated_share,  -- The share expected to be identifiable there.
    exponent,  -- The identifiable share is taken to go with the population to this power.
    error_from_a_tenth  -- Extrapolated from a tenth of the users, less measured; null under 200 users.
FROM tastedb_core.trends, unnest([2, 10, 100]) AS factors (factor)
