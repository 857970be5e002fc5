-- Stores the staged likes. `pair` is a user and a mention as one number.
-- inputs: staged_rows, user_keys, mention_refs, believable
-- results: like_rows, loaded_likes
CREATE TEMP VIEW like_rows AS
SELECT
    user_key, mention_key, user_key::BIGINT << 32 | mention_key AS pair, believable(time) AS moment,
    weight, coalesce(is_liked, true) AS is_liked, file_id, coalesce(row_number, 0) AS row_number
FROM staged_rows
JOIN (SELECT music_ref, mention_key, file_id FROM mention_refs WHERE kind = 'likes') USING (music_ref)
JOIN user_keys USING (user_ref);

INSERT INTO tastedb_raw.likes
SELECT $load_id, user_key, mention_key, moment, weight, NULL, NULL FROM like_rows WHERE is_liked;

CREATE TEMP VIEW loaded_likes AS
SELECT *, user_key::BIGINT << 32 | mention_key AS pair FROM tastedb_raw.likes WHERE load_id = $load_id;
