-- Stores the staged likes. Gives how many are new, and how many a full list takes away.
INSERT INTO tastedb_raw.likes
SELECT getvariable('load_id'), user_key, mention_key, min(believable(time))
FROM staged_rows
JOIN (FROM mention_refs WHERE kind = 'likes') USING (music_ref)
JOIN user_keys USING (user_ref)
GROUP BY user_key, mention_key;

CREATE TEMP VIEW brought AS FROM tastedb_raw.likes WHERE load_id = getvariable('load_id');

CREATE TEMP TABLE liked_subjects AS FROM subjects;

CREATE TEMP TABLE held AS
WITH full_lists AS (
    SELECT user_key, level, max(load_id) AS since FROM tastedb_raw.replacements GROUP BY ALL
)
SELECT DISTINCT user_key, level, item_key
FROM tastedb_raw.likes
SEMI JOIN user_keys USING (user_key)
JOIN liked_subjects USING (mention_key)
LEFT JOIN full_lists USING (user_key, level)
WHERE load_id >= coalesce(since, 0) AND load_id < getvariable('load_id');

INSERT INTO tastedb_raw.replacements
SELECT getvariable('load_id'), user_key, level
FROM (SELECT DISTINCT user_key FROM brought WHERE getvariable('is_replacing'))
CROSS JOIN (SELECT DISTINCT level FROM mention_refs WHERE kind = 'likes');

-- Only an item with several spellings can be among a user's stored rows twice.
WITH respelled AS (
    SELECT mention_key, item_key
    FROM liked_subjects
    SEMI JOIN mention_refs USING (mention_key)
    QUALIFY count(*) OVER (PARTITION BY item_key) > 1
),
unbrought AS (
    SELECT user_key, level
    FROM held
    ANTI JOIN (FROM brought JOIN liked_subjects USING (mention_key)) USING (user_key, item_key)
)
SELECT
    (SELECT count(*) FROM brought)
    - (SELECT count(*) - count(DISTINCT (user_key, item_key)) FROM brought JOIN respelled USING (mention_key))
    - (SELECT count(*) FROM held) + (SELECT count(*) FROM unbrought),
    (
        SELECT count(*)
        FROM unbrought
        JOIN tastedb_raw.replacements USING (user_key, level)
        WHERE load_id = getvariable('load_id')
    );
