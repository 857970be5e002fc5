-- Gives the accepted users and music their keys. Lists the new names that lower() cannot fold.
-- inputs: accepted_users, accepted_music, clean_music, spelled_music, staged_episodes
-- results: user_keys, new_mentions, new_keys, mention_refs, described, foldings
INSERT INTO tastedb_raw.users
SELECT (SELECT last_user_key FROM tastedb_raw.meta) + row_number() OVER (), user_id
FROM (
    SELECT DISTINCT user_id
    FROM (SELECT user_id FROM accepted_users UNION ALL SELECT user_id FROM staged_episodes)
    ANTI JOIN tastedb_raw.users USING (user_id)
    WHERE user_id IS NOT NULL
);

CREATE TEMP TABLE user_keys AS
SELECT user_ref, user_key FROM accepted_users JOIN tastedb_raw.users USING (user_id);

CREATE TEMP TABLE new_mentions AS
SELECT signature, min(music_ref) AS music_ref
FROM accepted_music
ANTI JOIN tastedb_raw.mentions USING (signature)
GROUP BY signature
ORDER BY music_ref;

CREATE TEMP VIEW new_keys AS
SELECT *, ((SELECT last_mention_key FROM tastedb_raw.meta) + 1 + rowid)::INTEGER AS mention_key
FROM new_mentions;

CREATE TEMP TABLE mention_refs AS
SELECT music_ref, file_id, kind, level, mention_key
FROM accepted_music
JOIN (
    SELECT signature, mention_key FROM tastedb_raw.mentions
    UNION ALL SELECT signature, mention_key FROM new_keys
) USING (signature);

CREATE TEMP TABLE described AS
SELECT mention_key, sum(coalesce(votes, row_count)) AS votes, sum(row_count) AS row_count, min(first_row) AS first_row
FROM (FROM clean_music WHERE kind = 'items')
JOIN mention_refs USING (music_ref)
GROUP BY mention_key;

DROP TABLE clean_music;

CREATE TEMP TABLE foldings (text VARCHAR, result VARCHAR);

SELECT DISTINCT spelling
FROM (
    SELECT unnest([artist, album, album_artist, song, item, genre]) AS spelling
    FROM spelled_music
    SEMI JOIN new_mentions USING (music_ref)
    WHERE regexp_matches(concat(artist, album, album_artist, song, item, genre), $not_plain)
)
WHERE regexp_matches(spelling, $not_plain);
