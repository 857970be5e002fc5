-- Plays, for pull_changes.sql. A group is one user's plays of one title at one time. Those without
-- a time are counted within each load, so their group must stay whole.
-- inputs: titles
SELECT
    'plays' AS part, plays.rowid AS place, load_id,
    user_key AS owner,
    hash(title_hash, started_at, implausible_at) AS group_hash,
    hash(mention_key, has_time_of_day, ms_played, is_skipped::INTEGER + 2 * is_private::INTEGER, weight) AS row_hash
FROM tastedb_raw.plays
JOIN titles USING (mention_key)
WHERE ended_by IS NULL;
