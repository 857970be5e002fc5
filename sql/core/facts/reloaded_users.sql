-- The users whose likes came in more than one load, or were replaced.
SELECT user_key FROM tastedb_raw.likes GROUP BY user_key HAVING min(load_id) < max(load_id)
UNION
SELECT user_key FROM tastedb_raw.replacements
