-- One row per play that counts as a listen.
-- per: user
-- as: view
SELECT * EXCLUDE (file_id, not_counted) RENAME (started_at AS listened_at)
FROM tastedb_core.plays
WHERE not_counted IS NULL
