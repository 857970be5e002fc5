-- Stores the staged plays, and shows them and the earlier ones that they may repeat in the
-- shape of facts/stored_plays.sql. Gives how many there are of each.
INSERT INTO tastedb_raw.plays
SELECT
    getvariable('load_id'),
    file_id,
    (SELECT last_play_id FROM tastedb_raw.meta) + 1 + staged_rows.rowid,
    user_key,
    mention_key,
    believable(time) AS started_at,
    started_at IS NOT NULL AND coalesce(has_time_of_day, true),
    CASE WHEN ms_played >= 0 THEN ms_played END,
    coalesce(is_skipped, false),
    coalesce(is_private, false)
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
    WHERE load_id = getvariable('load_id')
);

CREATE TEMP VIEW near AS
SELECT *
FROM tastedb_raw.plays
SEMI JOIN user_keys USING (user_key)
WHERE started_at BETWEEN getvariable('span').first AND getvariable('span').last
    OR started_at IS NULL AND getvariable('span').has_undated;

CREATE TEMP TABLE played_subjects AS
FROM subjects WHERE mention_key IN (SELECT mention_key FROM near);

-- Which record of a play is kept does not change how many are.
CREATE TEMP VIEW near_plays AS
SELECT near.*, item_key, format, 0 AS fullness, 0 AS tie_breaker
FROM near
JOIN played_subjects USING (mention_key)
JOIN tastedb_raw.files USING (file_id);

CREATE TEMP VIEW earlier_plays AS FROM near_plays WHERE load_id < getvariable('load_id');

SELECT
    count(*) FILTER (load_id = getvariable('load_id')),
    count(*) FILTER (load_id < getvariable('load_id'))
FROM near;
