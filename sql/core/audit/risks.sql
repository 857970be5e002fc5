-- One row per scope, band of collection sizes and number of known items from 1 to 5.
-- as: view
SELECT
    scope,
    band,
    min_items,
    known::INTEGER AS known,
    sum(users)::BIGINT AS users,
    sum(if(random_size <= known, users, 0))::BIGINT AS at_random,
    sum(if(minimum_size <= known, users, 0))::BIGINT AS at_worst
FROM tastedb_core.fingerprint_outcomes, range(1, 6) AS numbers (known)
GROUP BY ALL
