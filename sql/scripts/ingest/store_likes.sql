-- Stores the staged likes. Gives how many are new, and how many a full list takes away.
-- inputs: staged_files, staged_rows, user_keys, mention_refs, subjects, believable
INSERT INTO tastedb_raw.likes
SELECT $load_id, user_key, mention_key, believable(time)
FROM staged_rows
JOIN (SELECT music_ref, mention_key FROM mention_refs WHERE kind = 'likes') USING (music_ref)
JOIN user_keys USING (user_ref);

CREATE TEMP VIEW loaded AS
SELECT rowid AS place, *, user_key::BIGINT << 32 | mention_key AS pair
FROM tastedb_raw.likes
WHERE load_id = $load_id;

-- Few likes come twice, and sorting finds those much faster than grouping all would.
CREATE TEMP TABLE doubled AS
SELECT DISTINCT pair FROM (SELECT pair FROM loaded QUALIFY pair = lag(pair) OVER (ORDER BY pair));

DELETE FROM tastedb_raw.likes WHERE rowid IN (
    SELECT place
    FROM loaded
    JOIN doubled USING (pair)
    QUALIFY row_number() OVER (PARTITION BY pair ORDER BY liked_at) > 1
);

CREATE TEMP TABLE held AS
WITH full_lists AS (
    SELECT user_key, level, max(load_id) AS since FROM tastedb_raw.replacements GROUP BY ALL
),
earlier AS (
    FROM tastedb_raw.likes
    WHERE load_id < $load_id AND user_key IN (
        SELECT user_key FROM user_keys
        UNION ALL SELECT user_key FROM tastedb_raw.users JOIN staged_files ON user_id = given_user
    )
)
SELECT DISTINCT user_key, level, item_key
FROM earlier
JOIN subjects USING (mention_key)
LEFT JOIN full_lists USING (user_key, level)
WHERE load_id >= coalesce(since, 0);

-- One person's empty list is a full list too.
INSERT INTO tastedb_raw.replacements
WITH empty_lists AS (
    FROM staged_files WHERE kind = 'likes' AND rows_read = 0
)
SELECT $load_id, user_key, level
FROM (
    SELECT user_key, level
    FROM (SELECT DISTINCT user_key FROM loaded)
    CROSS JOIN (SELECT DISTINCT level::VARCHAR AS level FROM mention_refs WHERE kind = 'likes')
    UNION
    SELECT user_key, finest_level FROM empty_lists JOIN tastedb_raw.users ON user_id = given_user
)
WHERE $is_replacing;

CREATE TEMP TABLE liked_subjects AS
SELECT mention_key, item_key FROM subjects SEMI JOIN mention_refs USING (mention_key);

-- Only an item with several spellings can be among a user's stored rows twice.
CREATE TEMP TABLE respelled AS
FROM liked_subjects
WHERE item_key IN (SELECT item_key FROM liked_subjects QUALIFY item_key = lag(item_key) OVER (ORDER BY item_key));

WITH absent AS (
    SELECT user_key, level
    FROM held
    ANTI JOIN (FROM loaded JOIN liked_subjects USING (mention_key)) USING (user_key, item_key)
)
SELECT
    (SELECT count(*) FROM loaded)
    - (
        SELECT count(*) - count(DISTINCT (user_key, item_key))
        FROM loaded
        JOIN respelled USING (mention_key)
    )
    - (SELECT count(*) FROM held) + (SELECT count(*) FROM absent),
    (
        SELECT count(*)
        FROM absent
        JOIN tastedb_raw.replacements USING (user_key, level)
        WHERE load_id = $load_id
    );
