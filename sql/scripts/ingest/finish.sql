-- Moves the counters past the numbers that this load used, and gives a digest of what it stored.
-- inputs: staged_files, row_values, user_keys, mention_refs
UPDATE tastedb_raw.meta SET
    last_load_id = $load_id,
    last_file_id = last_file_id + (SELECT count(*) FROM staged_files),
    last_user_key = greatest(last_user_key, (SELECT max(user_key) FROM user_keys)),
    last_mention_key = greatest(last_mention_key, (SELECT max(mention_key) FROM mention_refs)),
    last_play_id = last_play_id + (SELECT count(*) FROM row_values);

WITH stored AS (
    SELECT load_id, hash('like', user_key, mention_key, liked_at) AS digest FROM tastedb_raw.likes
    UNION ALL
    SELECT load_id, hash(
        user_key, mention_key, started_at, has_time_of_day, ms_played, is_skipped, is_private
    )
    FROM tastedb_raw.plays
    UNION ALL
    SELECT load_id, hash('list', user_key, level) FROM tastedb_raw.replacements
    UNION ALL
    SELECT load_id, hash('item', mention_key) FROM tastedb_raw.descriptions
    UNION ALL
    SELECT load_id, hash('zone', user_key, md5_number(timezone)) FROM tastedb_raw.zones
    UNION ALL
    SELECT load_id, hash(format, kind, rows_read) FROM tastedb_raw.files
)
SELECT concat($is_replacing, ':', sum(hash(digest)))
FROM stored
WHERE load_id = $load_id;
