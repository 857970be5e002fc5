-- Stores the staged plays, and shows them and the earlier ones that they may repeat as `near`.
-- Gives how many there are of each.
-- inputs: staged_rows, user_keys, mention_refs, believable
-- results: near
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

SET VARIABLE span = (
    SELECT {
        'first': min(started_at) - INTERVAL 1 HOUR,
        'last': max(started_at) + INTERVAL 1 HOUR,
        'has_undated': count(*) > count(started_at)
    }
    FROM tastedb_raw.plays
    WHERE load_id = $load_id
);

CREATE TEMP VIEW near AS
SELECT *
FROM tastedb_raw.plays
SEMI JOIN user_keys USING (user_key)
WHERE ended_by IS NULL AND (
    started_at BETWEEN getvariable('span').first AND getvariable('span').last
    OR started_at IS NULL AND getvariable('span').has_undated
);

SELECT
    count(*) FILTER (load_id = $load_id),
    count(*) FILTER (load_id < $load_id)
FROM near;
