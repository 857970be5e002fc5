-- One row per representative fingerprint: how many users it could belong to.
-- key: scope, method, user_id
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    user_id,  -- The user's id.
    crowd  -- Users who hold all of its items, this one included. At 1 it singles the user out.
FROM tastedb_core.fingerprint_crowds
JOIN tastedb_core.users USING (user_key)
