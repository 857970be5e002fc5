-- The staged ids that have another Unicode form, if anybody was forgotten.
-- inputs: spelled_users, staged_files
SELECT DISTINCT nfc_normalize(id)
FROM (SELECT user_id AS id FROM spelled_users UNION ALL SELECT given_user FROM staged_files)
WHERE strlen(id) > length(id) AND EXISTS (FROM tastedb_raw.forgotten);
