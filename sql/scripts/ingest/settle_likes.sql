-- Stores the nos, and leaves one row for each like that came twice or beside a no, if it stands.
-- inputs: staged_files, like_rows, close_values, subjects
CREATE TEMP TABLE nos AS FROM like_rows WHERE NOT is_liked;

INSERT INTO tastedb_raw.unlikes
SELECT $load_id, user_key, mention_key, max(moment), NULL FROM nos GROUP BY user_key, mention_key;

INSERT INTO tastedb_raw.set_aside
SELECT $load_id, file_id, 'not liked', count(*), min(row_number) FROM nos GROUP BY file_id;

CREATE TEMP TABLE nos_by_spelling AS
SELECT
    user_key::BIGINT << 32 | spelling.mention_key AS pair,
    list({moment: moment, place: [file_id, row_number]}) AS nos
FROM nos
JOIN subjects AS said USING (mention_key)
JOIN subjects AS spelling USING (item_key)
GROUP BY 1;

CREATE TEMP TABLE contested AS SELECT value AS pair FROM close_values UNION SELECT pair FROM nos_by_spelling;

DELETE FROM tastedb_raw.likes
WHERE load_id = $load_id AND (user_key::BIGINT << 32 | mention_key) IN (FROM contested);

-- In one file, counts add up unless they have the same time, and the latest rating holds.
-- Of several files, the largest weight holds.
INSERT INTO tastedb_raw.likes
WITH standing AS (
    FROM (FROM like_rows SEMI JOIN contested USING (pair) WHERE is_liked)
    LEFT JOIN nos_by_spelling USING (pair)
    WHERE nos IS NULL OR len(list_filter(
        nos, lambda said: if(said.moment <> moment, said.moment > moment, said.place > [file_id, row_number])
    )) = 0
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
        user_key, mention_key, min(moment) AS moment, max(moment) AS last_moment,
        if(is_rating, arg_max(weight, coalesce(moment, '-infinity')), fsum(weight)) AS weight
    FROM by_moment
    GROUP BY user_key, mention_key, file_id, is_rating
)
SELECT $load_id, user_key, mention_key, min(moment), max(weight), max(last_moment), NULL
FROM by_file
GROUP BY user_key, mention_key;
