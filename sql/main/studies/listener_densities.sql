-- One row per pair of measures and cell with listeners: the density plots in figures 6 and 9 of
-- Guidotti et al. The bins are those of listener_distributions.
-- key: x, y, x_low, y_low
WITH pairs (x, y) AS (
    VALUES
        ('album_count', 'genre_entropy'),
        ('album_count', 'artist_entropy'),
        ('genre_set_fraction', 'genre_set_support'),
        ('artist_set_fraction', 'artist_set_support')
),

measures AS (
    SELECT user_key, feature || '_' || measure AS name, low FROM tastedb_core.listener_measures
)

SELECT
    x,  -- A feature and measure, such as album_count.
    y,  -- The one that it is set against.
    one.low AS x_low,  -- The lower end of the bin of x.
    other.low AS y_low,  -- The lower end of the bin of y.
    count(*) AS users  -- Listeners in both bins.
FROM pairs
JOIN measures AS one ON one.name = x
JOIN measures AS other ON other.name = y AND other.user_key = one.user_key
GROUP BY ALL
