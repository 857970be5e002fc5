-- Ends the rows that the reader of format 1 took from the files which this load reads again.
-- Gives how many likes, plays and items those are.
-- inputs: staged_files, staged_rows, clean_users, mention_refs, subjects, believable
CREATE TEMP TABLE same_loads AS
SELECT load_id FROM tastedb_raw.loads WHERE reader_version = 1 AND source_digest IN (SELECT unnest($digests));

UPDATE tastedb_raw.likes SET ended_by = $load_id WHERE ended_by IS NULL AND load_id IN (FROM same_loads);
UPDATE tastedb_raw.plays SET ended_by = $load_id WHERE ended_by IS NULL AND load_id IN (FROM same_loads);
UPDATE tastedb_raw.zones SET ended_by = $load_id WHERE ended_by IS NULL AND load_id IN (FROM same_loads);
UPDATE tastedb_raw.descriptions SET ended_by = $load_id WHERE ended_by IS NULL AND load_id IN (FROM same_loads);
UPDATE tastedb_raw.replacements SET ended_by = $load_id
WHERE ended_by IS NULL AND load_id IN (FROM same_loads) AND $is_replacing;

-- The same plays may also come in a renamed file or a newer export. They are then known by the
-- time that the older reader gave them.
CREATE TEMP VIEW old_plays AS
SELECT plays.*, format, parse_filename(files.source) AS file_name
FROM tastedb_raw.plays AS plays
JOIN tastedb_raw.files AS files USING (file_id, load_id)
SEMI JOIN (FROM tastedb_raw.loads WHERE reader_version = 1) USING (load_id)
WHERE ended_by IS NULL;

CREATE TEMP TABLE new_rows AS
SELECT
    user_key, music_ref, format, parse_filename(source) AS file_name,
    believable(coalesce(former_time, time)) AS started_at,
    former_time IS NOT NULL OR started_at IS NULL AS is_redated
FROM staged_rows
JOIN clean_users USING (user_ref)
JOIN staged_files USING (file_id)
JOIN tastedb_raw.users USING (user_id)
WHERE time IS NOT NULL AND (format <> 'table' OR started_at IS NULL);

UPDATE tastedb_raw.plays SET ended_by = $load_id WHERE play_id IN (
    -- A service's file, if a row of this load has the time of each of its plays.
    SELECT play_id FROM old_plays WHERE has_time_of_day AND file_id IN (
        SELECT file_id
        FROM old_plays AS old
        WHERE has_time_of_day AND EXISTS (FROM new_rows)
        GROUP BY file_id
        HAVING bool_and(EXISTS (
            FROM new_rows AS new
            WHERE new.user_key = old.user_key AND new.started_at = old.started_at
                AND (new.format = old.format OR old.format = 'table' AND new.file_name = old.file_name)
        ))
    )
    UNION ALL
    -- Single plays that now have another time, or that lost a date which is now kept.
    SELECT play_id
    FROM (
        SELECT *, row_number() OVER (PARTITION BY file_id, user_key, item_key, started_at ORDER BY play_id) AS nth
        FROM (FROM old_plays SEMI JOIN (FROM new_rows WHERE is_redated) USING (user_key))
        JOIN subjects USING (mention_key)
    ) AS old
    JOIN (
        SELECT user_key, item_key, format, started_at, count(*) AS plays
        FROM new_rows
        JOIN (SELECT music_ref, mention_key FROM mention_refs WHERE kind = 'listens') USING (music_ref)
        JOIN subjects USING (mention_key)
        WHERE is_redated
        GROUP BY ALL
    ) AS new
        ON new.user_key = old.user_key AND new.item_key = old.item_key AND new.format = old.format
        AND new.started_at IS NOT DISTINCT FROM old.started_at
    WHERE nth <= plays OR old.started_at IS NOT NULL
);

SELECT count(*)
FROM (
    SELECT ended_by FROM tastedb_raw.likes
    UNION ALL SELECT ended_by FROM tastedb_raw.plays
    UNION ALL SELECT ended_by FROM tastedb_raw.descriptions
)
WHERE ended_by = $load_id;
