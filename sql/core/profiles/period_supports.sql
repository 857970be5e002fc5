-- One row per user, period and value, with its support and whether it is top or representative.
-- per: user
-- as: view
SELECT
    user_id,
    counts.user_key,
    counts.month,
    named.feature::VARCHAR AS feature,
    value_id,
    value,
    artist,
    listens,
    listens / total AS support,
    counts.value_key = top_key AS is_top,
    coalesce(listens >= representative_from, false) AS is_representative
FROM tastedb_core.users
JOIN tastedb_core.value_counts AS counts USING (user_key)
JOIN tastedb_core.feature_values AS named USING (value_key)
JOIN tastedb_core.indicators AS whole
    ON whole.user_key = counts.user_key
    AND whole.month IS NOT DISTINCT FROM counts.month
    AND whole.feature = named.feature
