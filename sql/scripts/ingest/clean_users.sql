-- The id that each spelled user stands for. Gives whether anybody has been forgotten.
-- inputs: staged_files, spelled_users
-- results: clean_users
CREATE TEMP TABLE clean_users AS
SELECT
    spelled_users.* REPLACE (nfc_normalize(coalesce(given_user, user_id)) AS user_id),
    coalesce(given_user, user_id) AS spelled_id,
    kind,
    if(coalesce(given_user, user_id) IS NULL AND kind <> 'items', 'no user', NULL) AS reason
FROM spelled_users
JOIN staged_files USING (file_id);

SELECT EXISTS (FROM tastedb_raw.forgotten);
