-- Each scope's identifiable users, and the mean size of each method's fingerprints.
SELECT
    scope,
    count(*) AS users,
    count_if(is_identifiable) AS identifiable,
    avg(COLUMNS('.*_size$')) AS "mean_\0",
    count(*) FILTER (NOT is_proven) AS unproven
FROM tastedb_core.identifiability
GROUP BY scope
