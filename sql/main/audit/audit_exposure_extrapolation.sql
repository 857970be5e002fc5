-- One row per scope, number of known items and larger population: an estimate, not a measurement.
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    known,  -- Items of a user that someone knows, 2 to 4 drawn at random; null for all of them.
    population,  -- 2, 10 or 100 times the scope's users, who must be 20 or more.
    measured_share,  -- The share exposed among the scope's own users.
    low,  -- The low end of the share expected to be exposed in the population.
    high  -- The high end.
FROM tastedb_core.exposure_ranges
