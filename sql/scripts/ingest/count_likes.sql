-- How many of the stored likes are new, and how many earlier ones a full list or a no has ended.
-- inputs: loading_users, mention_refs, subjects, loaded_likes
-- results: held
CREATE TEMP TABLE held AS
WITH full_lists AS (
    SELECT user_key, level, max(load_id) AS since
    FROM tastedb_raw.replacements
    WHERE load_id < $load_id AND ended_by IS NULL
    GROUP BY ALL
),
earlier AS (
    FROM tastedb_raw.likes
    WHERE load_id < $load_id AND ended_by IS NULL AND user_key IN (FROM loading_users)
),
nos AS (
    SELECT load_id AS no_load_id, user_key, item_key, unliked_at
    FROM tastedb_raw.unlikes
    JOIN subjects USING (mention_key)
    WHERE ended_by IS NULL
),
standing AS (
    SELECT user_key, level, item_key, load_id, coalesce(last_liked_at, liked_at) AS liked_at
    FROM earlier
    JOIN subjects USING (mention_key)
    LEFT JOIN full_lists USING (user_key, level)
    WHERE load_id >= coalesce(since, 0)
),
unliked AS (
    SELECT user_key, item_key, load_id, liked_at, min(no_load_id) FILTER (
        if(unliked_at <> liked_at, unliked_at > liked_at, no_load_id > load_id)
    ) AS no_load_id
    FROM standing
    JOIN nos USING (user_key, item_key)
    GROUP BY ALL
),
last_standing AS (
    SELECT user_key, item_key, max(coalesce(no_load_id, $load_id + 1)) AS no_load_id FROM unliked GROUP BY ALL
)
SELECT DISTINCT user_key, level, item_key, no_load_id = $load_id AS is_unliked
FROM standing
LEFT JOIN last_standing USING (user_key, item_key)
WHERE no_load_id IS NULL OR no_load_id >= $load_id;

CREATE TEMP TABLE liked_subjects AS
SELECT mention_key, item_key FROM subjects SEMI JOIN mention_refs USING (mention_key);

-- Only an item with several spellings can be among a user's stored rows twice.
CREATE TEMP TABLE respelled AS
FROM liked_subjects
WHERE item_key IN (SELECT item_key FROM liked_subjects QUALIFY item_key = lag(item_key) OVER (ORDER BY item_key));

WITH absent AS (
    FROM held
    ANTI JOIN (FROM loaded_likes JOIN liked_subjects USING (mention_key)) USING (user_key, item_key)
)
SELECT
    (SELECT count(*) FROM loaded_likes)
    - (
        SELECT count(*) - count(DISTINCT (user_key, item_key))
        FROM loaded_likes
        JOIN respelled USING (mention_key)
    )
    - (SELECT count(*) FROM held) + (SELECT count(*) FROM absent),
    (
        SELECT count(*)
        FROM absent
        LEFT JOIN (FROM tastedb_raw.replacements WHERE load_id = $load_id) USING (user_key, level)
        WHERE is_unliked OR load_id IS NOT NULL
    );
