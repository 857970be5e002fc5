-- One row per user, month and feature that the month before has too. The drift is the total
-- variation distance between the two months' supports, summed in whole numbers.
-- per: user
WITH steps AS (
    SELECT user_key, feature, this.month, this.total, last.total AS last_total
    FROM tastedb_core.indicators AS this
    JOIN tastedb_core.indicators AS last USING (user_key, feature)
    WHERE this.month = last_day(last.month) + 1
),
heard_again AS (
    SELECT user_key, value_key, this.month, this.listens, last.listens AS last_listens
    FROM tastedb_core.value_counts AS this
    JOIN tastedb_core.value_counts AS last USING (user_key, value_key)
    WHERE this.month = last_day(last.month) + 1
)
SELECT
    user_key,
    month,
    feature,
    1 - coalesce(sum(least(listens * last_total, last_listens * total)), 0)
        / (total * last_total) AS drift
FROM steps
LEFT JOIN (heard_again JOIN tastedb_core.feature_values USING (value_key))
    USING (user_key, month, feature)
GROUP BY user_key, month, feature, total, last_total
