-- Moves the counters past the numbers that this load used, and gives a digest of what it stored.
-- inputs: staged_files, row_values, mention_refs
UPDATE tastedb_raw.meta SET
    last_load_id = $load_id,
    last_file_id = last_file_id + (SELECT count(*) FROM staged_files),
    last_user_key = greatest(last_user_key, (SELECT max(user_key) FROM tastedb_raw.users)),
    last_mention_key = greatest(last_mention_key, (SELECT max(mention_key) FROM mention_refs)),
    last_play_id = last_play_id + (SELECT count(*) FROM row_values);

WITH stored AS (
    SELECT load_id, hash('like', user_key, mention_key, liked_at, weight, last_liked_at) AS digest
    FROM tastedb_raw.likes
    UNION ALL
    SELECT load_id, hash('no', user_key, mention_key, unliked_at) FROM tastedb_raw.unlikes
    UNION ALL
    SELECT load_id, hash(
        user_key, mention_key, started_at, has_time_of_day, ms_played, is_skipped, is_private,
        implausible_at, weight
    )
    FROM tastedb_raw.plays
    UNION ALL
    SELECT load_id, hash('list', user_key, level) FROM tastedb_raw.replacements
    UNION ALL
    SELECT load_id, hash('item', mention_key, votes, first_row) FROM tastedb_raw.descriptions
    UNION ALL
    SELECT load_id, hash('episode', user_key, title_hash) FROM tastedb_raw.episodes
    UNION ALL
    SELECT load_id, hash(user_key, md5_number(attribute || chr(0) || value)) FROM tastedb_raw.attributes
    UNION ALL
    SELECT load_id, hash('zone', user_key, md5_number(timezone)) FROM tastedb_raw.zones
    UNION ALL
    SELECT load_id, hash(format, kind, rows_read) FROM tastedb_raw.files
)
SELECT concat($is_replacing, ':', sum(hash(digest)))
FROM stored
WHERE load_id = $load_id;
