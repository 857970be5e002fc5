-- One row per user and period, with a column per feature and indicator, such as song_entropy.
-- Both sides of the join have user_id, so that a filter on it reaches both.
-- per: user
-- as: view
WITH wide AS (
    PIVOT (
        SELECT user_id, month, indicators.feature, distinct_values, entropy, value, value_id
        FROM tastedb_core.users
        JOIN tastedb_core.indicators AS indicators USING (user_key)
        JOIN tastedb_core.feature_values ON value_key = top_key
    )
    ON feature IN ('song', 'artist', 'album', 'genre', 'weekday', 'time_slot')
    USING
        any_value(distinct_values) AS count,
        any_value(entropy) AS entropy,
        any_value(value) AS top,
        any_value(value_id) AS top_id
)
SELECT users.user_id, periods.*, wide.* EXCLUDE (user_id, month)
FROM tastedb_core.users AS users
JOIN tastedb_core.periods AS periods USING (user_key)
LEFT JOIN wide ON wide.user_id = users.user_id AND wide.month IS NOT DISTINCT FROM periods.month
