-- One row per listener, feature and measure, with the bin that the value falls in. Shares and
-- entropies have 20 bins. Counts have about as many, and the last takes the highest hundredth.
WITH frequencies AS (
    SELECT
        user_key,
        feature,
        count(*) AS count,
        count(*) FILTER (is_representative) AS set_size,
        set_size / count AS set_fraction,
        max(support) - min(support) FILTER (is_representative) AS set_spread,
        sum(listens) FILTER (is_representative) / sum(listens) AS set_support,
        max(support) AS top_support
    FROM tastedb_core.heard_values
    WHERE feature IN ('song', 'artist', 'album', 'genre')
    GROUP BY user_key, feature
),

measures AS (
    SELECT user_key, feature, measure, value
    FROM (SELECT user_key, feature, COLUMNS(* EXCLUDE (user_key, feature))::DOUBLE FROM frequencies)
    UNPIVOT (value FOR measure IN (COLUMNS(* EXCLUDE (user_key, feature))))
    UNION ALL
    SELECT user_key, replace(name, '_entropy', ''), 'entropy', value
    FROM (SELECT user_key, COLUMNS('_entropy$') FROM tastedb_core.period_profiles WHERE month IS NULL)
    UNPIVOT (value FOR name IN (COLUMNS('_entropy$')))
),

scales AS (
    SELECT
        feature,
        measure,
        measure IN ('count', 'set_size') AS is_count,
        if(is_count, ceil(quantile_disc(value, 0.99) / 20), 0.05) AS width,
        if(is_count, 20, 19) AS last_bin,
        if(is_count, greatest(max(value), 21 * width), 1) AS highest
    FROM measures
    GROUP BY feature, measure
),

binned AS (
    -- Rounding keeps a value such as 0.35 out of the bin below.
    SELECT *, least(floor(round(value / width, 9)), last_bin) AS bin
    FROM measures
    JOIN scales USING (feature, measure)
)

SELECT
    user_key,
    feature,
    measure,
    value,
    round(bin * width, 2) AS low,
    if(bin = last_bin, highest, round((bin + 1) * width, 2)) AS high
FROM binned
