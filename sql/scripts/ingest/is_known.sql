-- Whether a user is stored, or was forgotten.
SELECT
    $user_id IN (SELECT user_id FROM tastedb_raw.users)
    OR sha256(salt || $user_id) IN (FROM tastedb_raw.forgotten)
    OR sha256(salt || $decomposed) IN (FROM tastedb_raw.forgotten)
FROM tastedb_raw.meta;
