-- Whether a user has facts here, or has been forgotten before.
SELECT
    $user_id IN (SELECT user_id FROM tastedb_raw.users)
    OR sha256(salt || $user_id) IN (SELECT user_hash FROM tastedb_raw.forgotten)
FROM tastedb_raw.meta;
