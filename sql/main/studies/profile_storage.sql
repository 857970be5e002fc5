-- One row for the listens and one for the profile made of them: figure 10 of Guidotti et al.
-- Sizes are bytes per listener, with names in UTF-8 and 8 bytes for each number or time.
-- key: stored
SELECT
    stored,  -- listens or profile.
    count(*) AS users,  -- Listeners.
    avg(bytes) AS mean,  -- The mean size.
    quantile_cont(bytes, 0.05) AS p5,  -- The 5th percentile.
    quantile_cont(bytes, 0.25) AS p25,  -- The lower quartile.
    median(bytes) AS median,  -- The median.
    quantile_cont(bytes, 0.75) AS p75,  -- The upper quartile.
    quantile_cont(bytes, 0.95) AS p95  -- The 95th percentile.
FROM tastedb_core.listener_bytes
UNPIVOT (bytes FOR stored IN (listens, profile))
GROUP BY stored
