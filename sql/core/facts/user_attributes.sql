-- One row per user and attribute, with the value from the latest load that gives one.
-- key: user_key, attribute
SELECT user_key, attribute, arg_max(value, load_id) AS value
FROM tastedb_raw.attributes
SEMI JOIN tastedb_core.users USING (user_key)
WHERE ended_by IS NULL
GROUP BY user_key, attribute
