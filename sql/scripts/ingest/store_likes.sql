-- Stores the staged likes and nos, one row per user and mention, and the full lists.
-- inputs: staged_files, staged_rows, user_keys, mention_refs, subjects, believable
-- results: loaded_likes
CREATE TEMP VIEW like_rows AS
SELECT
    user_key, mention_key, user_key::BIGINT << 32 | mention_key AS pair, believable(time) AS moment,
    weight, coalesce(is_liked, true) AS is_liked, file_id, coalesce(row_number, 0) AS row_number
FROM staged_rows
JOIN (SELECT music_ref, mention_key, file_id FROM mention_refs WHERE kind = 'likes') USING (music_ref)
JOIN user_keys USING (user_ref);

INSERT INTO tastedb_raw.likes
SELECT $load_id, user_key, mention_key, moment, weight, NULL FROM like_rows WHERE is_liked;

CREATE TEMP TABLE nos AS
SELECT like_rows.*, item_key FROM like_rows JOIN subjects USING (mention_key) WHERE $has_nos AND NOT is_liked;

INSERT INTO tastedb_raw.unlikes
SELECT $load_id, user_key, mention_key, max(moment), NULL FROM nos GROUP BY user_key, mention_key;

INSERT INTO tastedb_raw.set_aside
SELECT $load_id, file_id, 'not liked', count(*), min(row_number) FROM nos GROUP BY file_id;

CREATE TEMP VIEW loaded_likes AS
SELECT *, user_key::BIGINT << 32 | mention_key AS pair FROM tastedb_raw.likes WHERE load_id = $load_id;

-- The likes that come twice or beside a no are stored again, with more care. They are few, and
-- sorting finds them much faster than grouping all would.
CREATE TEMP TABLE contested AS
SELECT pair FROM loaded_likes QUALIFY pair = lag(pair) OVER (ORDER BY pair)
UNION
SELECT user_key::BIGINT << 32 | subjects.mention_key FROM nos JOIN subjects USING (item_key);

DELETE FROM tastedb_raw.likes
WHERE load_id = $load_id AND (user_key::BIGINT << 32 | mention_key) IN (FROM contested);

-- In one file, counts add up unless their time is the same, and the latest rating holds.
-- Of several files, the largest weight holds.
INSERT INTO tastedb_raw.likes
WITH standing AS (
    SELECT yes.*
    FROM (FROM like_rows SEMI JOIN contested USING (pair) WHERE is_liked) AS yes
    ANTI JOIN (SELECT nos.* REPLACE (subjects.mention_key AS mention_key) FROM nos JOIN subjects USING (item_key)) AS no
        ON no.user_key = yes.user_key AND no.mention_key = yes.mention_key AND if(
            no.moment <> yes.moment,
            no.moment > yes.moment,
            (no.file_id, no.row_number) > (yes.file_id, yes.row_number)
        )
),
by_moment AS (
    SELECT
        user_key, mention_key, file_id, is_rating, moment,
        if(moment IS NULL AND NOT is_rating, fsum(weight), max(weight)) AS weight
    FROM standing
    JOIN staged_files USING (file_id)
    GROUP BY user_key, mention_key, file_id, is_rating, moment
),
by_file AS (
    SELECT
        user_key, mention_key, min(moment) AS moment,
        if(is_rating, arg_max(weight, coalesce(moment, '-infinity')), fsum(weight)) AS weight
    FROM by_moment
    GROUP BY user_key, mention_key, file_id, is_rating
)
SELECT $load_id, user_key, mention_key, min(moment), max(weight), NULL
FROM by_file
GROUP BY user_key, mention_key;

-- A file is a full list only at its finest level, so that a song without its title ends no like
-- of an artist. One person's empty list is a full list too.
INSERT INTO tastedb_raw.replacements
WITH levels AS (
    SELECT DISTINCT finest_level
    FROM mention_refs
    JOIN staged_files USING (file_id)
    WHERE staged_files.kind = 'likes' AND level = finest_level
)
SELECT $load_id, user_key, finest_level, NULL
FROM (
    FROM (SELECT user_key FROM loaded_likes UNION SELECT user_key FROM nos) CROSS JOIN levels
    UNION
    SELECT user_key, finest_level
    FROM staged_files
    JOIN tastedb_raw.users ON user_id = given_user
    WHERE kind = 'likes' AND rows_read = 0
)
WHERE $is_replacing;
