-- One row per user and period, with a column per feature and indicator, such as song_entropy.
-- per: user
-- as: view
WITH wide AS (
    PIVOT (
        SELECT * FROM tastedb_core.indicators
        JOIN tastedb_core.feature_values USING (feature)
        WHERE value_key = top_key
    )
    ON feature IN ('song', 'artist', 'album', 'genre', 'weekday', 'time_slot')
    USING
        any_value(distinct_values) AS count,
        any_value(entropy) AS entropy,
        any_value(value) AS top,
        any_value(value_id) AS top_id
    GROUP BY user_key, month
)
SELECT periods.*, wide.* EXCLUDE (user_key, month)
FROM tastedb_core.periods AS periods
LEFT JOIN wide ON wide.user_key = periods.user_key AND wide.month IS NOT DISTINCT FROM periods.month
