-- One row per ordered pair of indicators: figure 6 (left) of Guidotti et al.
-- key: x, y
WITH indicators AS (
    SELECT user_key, feature || '_' || measure AS indicator, value
    FROM tastedb_core.listener_measures
    WHERE measure IN ('count', 'entropy')
)

SELECT
    one.indicator AS x,  -- An indicator, such as album_count or genre_entropy.
    other.indicator AS y,  -- Another, or the same.
    count(*) AS users,  -- Listeners who have both.
    nullif(corr(one.value, other.value), 'nan') AS correlation  -- Pearson's; null if one is constant.
FROM indicators AS one
JOIN indicators AS other USING (user_key)
GROUP BY x, y
