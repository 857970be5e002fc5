-- The users of a scope whom so many known items single out, or without a number all their items.
SELECT coalesce(sum(users), 0)
FROM tastedb_core.exposures
WHERE scope = $scope AND CASE
    WHEN $known IS NULL THEN crowd = 1
    WHEN $basis = 'random' THEN random_size <= $known
    -- A search that ran out of budget has ruled out one item, but not two.
    ELSE minimum_size <= $known OR (NOT is_proven AND $known > 1)
END
