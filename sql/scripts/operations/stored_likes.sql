-- Likes and nos, for pull_changes.sql. A group is what one user said of one title.
-- inputs: titles
WITH said AS (
    SELECT 'likes' AS part, rowid AS place, * FROM tastedb_raw.likes
    UNION ALL BY NAME
    SELECT 'unlikes' AS part, rowid AS place, * RENAME (unliked_at AS liked_at) FROM tastedb_raw.unlikes
)
SELECT
    part, place, load_id,
    user_key AS owner,
    title_hash AS group_hash,
    hash(part, mention_key, liked_at, weight, coalesce(last_liked_at, liked_at)) AS row_hash
FROM said
JOIN titles USING (mention_key)
WHERE ended_by IS NULL;
