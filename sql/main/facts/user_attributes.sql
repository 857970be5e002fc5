-- One row per user and attribute that `load --attribute` stored.
-- key: user_id, attribute
SELECT
    user_id,  -- The user.
    attribute,  -- The attribute's name, such as country.
    value  -- Its value as text, from the latest load that gives one.
FROM tastedb_core.user_attributes
JOIN tastedb_core.users USING (user_key)
