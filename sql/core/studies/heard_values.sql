-- One row per listener and value, over their whole history.
-- per: user
-- as: view
SELECT user_key, feature, value_id, value, listens, support, is_top, is_representative
FROM tastedb_core.period_supports
WHERE month IS NULL
