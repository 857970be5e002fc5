-- One row per artist or genre in someone's representative set. A top value is always in the set.
SELECT feature, value_id, value, count(*) FILTER (is_top) AS top_users, count(*) AS set_users
FROM tastedb_core.heard_values
WHERE feature IN ('artist', 'genre') AND is_representative
GROUP BY ALL
