-- Records a load with --replace. A file is a full list only at its finest level, so that a song
-- without its title ends no like of an artist. One person's empty list is a full list too.
-- inputs: staged_files, mention_refs
INSERT INTO tastedb_raw.replacements
WITH levels AS (
    SELECT DISTINCT finest_level
    FROM mention_refs
    JOIN staged_files USING (file_id)
    WHERE staged_files.kind = 'likes' AND level = finest_level
)
SELECT $load_id, user_key, finest_level, NULL
FROM (
    FROM (
        SELECT user_key FROM tastedb_raw.likes WHERE load_id = $load_id
        UNION SELECT user_key FROM tastedb_raw.unlikes WHERE load_id = $load_id
    )
    CROSS JOIN levels
    UNION
    SELECT user_key, finest_level
    FROM staged_files
    JOIN tastedb_raw.users ON user_id = given_user
    WHERE kind = 'likes' AND rows_read = 0
);
