-- One row per play, however often it was loaded, and whether it counts as a listen.
-- as: view
SELECT *, not_counted IS NULL AS is_listen
FROM (
    SELECT * RENAME (listened_at AS started_at) FROM tastedb_core.listens
    UNION ALL BY NAME
    FROM tastedb_core.uncounted_plays
)
JOIN tastedb_core.file_formats USING (file_id)
