-- One row per user.
-- key: user_id
SELECT
    user_id,  -- The source's own id, as text.
    timezone  -- The user's named time zone; null where the timezone setting applies.
FROM tastedb_core.users
