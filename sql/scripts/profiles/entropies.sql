-- Each listener's entropies over their whole history. `axis` numbers the features from 0.
SELECT user_key, id_order, enum_code(feature) AS axis, entropy
FROM tastedb_core.indicators
JOIN tastedb_core.users USING (user_key)
WHERE month IS NULL
