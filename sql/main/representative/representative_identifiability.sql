-- One row per scope and method: how many users a representative fingerprint still singles out.
-- key: scope, method
SELECT
    scope::VARCHAR AS scope,  -- Which set of items stands for a user, such as liked_artists.
    method::VARCHAR AS method,  -- How the fingerprint was chosen, such as kmedoids.
    count(*) AS users,  -- Users with a representative fingerprint.
    count(*) FILTER (whole.crowd = 1) AS identifiable,  -- Those whom their collection singles out.
    count(*) FILTER (part.crowd = 1) AS still_identifiable,  -- Those whom the fingerprint does.
    still_identifiable / nullif(identifiable, 0) AS share  -- The second count over the first.
FROM tastedb_core.fingerprint_crowds AS part
JOIN tastedb_core.crowds AS whole USING (scope, user_key)
GROUP BY scope, method
