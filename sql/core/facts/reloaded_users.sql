-- The users whose likes came in more than one load.
SELECT user_key FROM tastedb_raw.likes GROUP BY user_key HAVING min(load_id) < max(load_id)
