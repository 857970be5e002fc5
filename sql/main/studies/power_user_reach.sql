-- One row per scope and band of collection sizes: figure 4 of Matrosova et al. A user covers
-- another if they hold all of that one's items. Their reach is the share of the users they cover.
-- key: scope, min_items
WITH reaches AS (
    SELECT scope, min_items, max_items, covered / tested AS reach, tested, users
    FROM tastedb_core.power_covers
    JOIN tastedb_core.size_bands ON items BETWEEN min_items AND coalesce(max_items, items)
    JOIN (
        SELECT scope, count(covering_bands) AS tested, count(*) AS users
        FROM tastedb_core.power_covers
        GROUP BY scope
    ) USING (scope)
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    min_items,  -- The fewest items that a user of this band holds.
    max_items,  -- The most; null for no limit.
    count(*) AS power_users,  -- Users in the band.
    avg(reach) AS mean_reach,  -- The mean share of the users that one of them covers.
    quantile_cont(reach, 0.05) AS p5,  -- The 5th percentile of that share.
    quantile_cont(reach, 0.25) AS p25,  -- The lower quartile.
    median(reach) AS median,  -- The median.
    quantile_cont(reach, 0.75) AS p75,  -- The upper quartile.
    quantile_cont(reach, 0.95) AS p95,  -- The 95th percentile.
    tested,  -- Users who were tested for being covered.
    tested < users AS is_sampled  -- Whether those are a seeded sample.
FROM reaches
GROUP BY scope, min_items, max_items, tested, users
