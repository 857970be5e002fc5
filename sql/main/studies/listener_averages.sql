-- One row per feature and measure: the means that figures 4, 5 and 9 of Guidotti et al. mark.
-- key: feature, measure
SELECT
    feature,  -- song, artist, album, genre, weekday or time_slot.
    measure,  -- count, entropy, set_size, set_fraction, set_spread, set_support or top_support.
    count(*) AS users,  -- Listeners who have the feature.
    avg(value) AS mean,  -- Their mean.
    median(value) AS median,  -- Their median.
    stddev(value) AS sd  -- Their sample standard deviation.
FROM tastedb_core.listener_measures
GROUP BY feature, measure
