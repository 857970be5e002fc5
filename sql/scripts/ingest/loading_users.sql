-- The users whose earlier rows this load may repeat or end. A pull keeps only the rows that changed.
-- inputs: staged_files, user_keys
-- results: loading_users
CREATE TEMP TABLE loading_users AS
SELECT user_key FROM user_keys WHERE NOT $is_pull
UNION ALL
SELECT user_key FROM tastedb_raw.users JOIN staged_files ON user_id = given_user
UNION ALL
SELECT DISTINCT user_key
FROM (
    SELECT load_id, user_key FROM tastedb_raw.likes
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.unlikes
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.plays
)
WHERE $is_pull AND load_id = $load_id;
