-- One row per feature, measure and bin with listeners: figures 4, 5 and 9 of Guidotti et al.
-- The measures that begin with set_ are of the representative set.
-- key: feature, measure, low
SELECT
    feature,  -- song, artist, album, genre, weekday or time_slot.
    measure,  -- count, entropy, set_size, set_fraction, set_spread, set_support or top_support.
    low,  -- The bin's lower end, which it includes.
    high,  -- Its upper end. Only the last bin includes it.
    count(*) AS users,  -- Listeners in the bin.
    users / sum(users) OVER (PARTITION BY feature, measure) AS share  -- Their share.
FROM tastedb_core.listener_measures
GROUP BY feature, measure, low, high
