-- Sets aside the forgotten users. Only a hash of such an id is kept, so each form that it may
-- have had is tried.
-- inputs: clean_users, decompositions
UPDATE clean_users SET reason = 'forgotten user' WHERE user_id IN (
    SELECT user_id
    FROM (
        SELECT user_id, unnest([
            user_id, spelled_id, result, if(suffix(user_id, '.0'), user_id[:-3], user_id || '.0')
        ]) AS form
        FROM clean_users
        ANTI JOIN tastedb_raw.users USING (user_id)
        LEFT JOIN decompositions ON text = user_id
    )
    WHERE sha256((SELECT salt FROM tastedb_raw.meta) || form) IN (FROM tastedb_raw.forgotten)
);
