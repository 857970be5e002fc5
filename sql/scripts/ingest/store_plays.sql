-- Stores the staged plays. A count of 0 is set aside, but stored too, as it replaces an earlier count.
-- inputs: staged_rows, user_keys, mention_refs, believable
INSERT INTO tastedb_raw.plays
SELECT
    $load_id,
    file_id,
    (SELECT last_play_id FROM tastedb_raw.meta) + 1 + place,
    user_key,
    mention_key,
    believable(time) AS started_at,
    started_at IS NOT NULL AND coalesce(has_time_of_day, true),
    CASE WHEN ms_played >= 0 THEN ms_played END,
    coalesce(is_skipped, false),
    coalesce(is_private, false),
    CASE WHEN started_at IS NULL THEN time END,
    weight,
    NULL
FROM staged_rows
JOIN (FROM mention_refs WHERE kind = 'listens') USING (music_ref)
JOIN user_keys USING (user_ref);

INSERT INTO tastedb_raw.set_aside
SELECT $load_id, file_id, 'never played', count(*), min(row_number)
FROM staged_rows
JOIN (FROM mention_refs WHERE kind = 'listens') USING (music_ref)
JOIN user_keys USING (user_ref)
WHERE weight = 0
GROUP BY file_id;
