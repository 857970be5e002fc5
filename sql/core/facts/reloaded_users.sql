-- The users whose likes came in more than one load, or met a full list or a no.
SELECT user_key FROM tastedb_raw.likes WHERE ended_by IS NULL GROUP BY user_key HAVING min(load_id) < max(load_id)
UNION SELECT user_key FROM tastedb_raw.replacements
UNION SELECT user_key FROM tastedb_raw.unlikes
