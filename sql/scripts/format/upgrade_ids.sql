-- Gives the ids of format 1 the form that a load now gives them, and joins those that become equal.
-- Lists the users who turn out to be somebody who was forgotten.
-- inputs: decomposed
CREATE TEMP VIEW ids AS
SELECT 'user' AS field, user_key AS key, user_id AS id FROM tastedb_raw.users
UNION ALL SELECT 'artist', mention_key, artist_id FROM tastedb_raw.mentions
UNION ALL SELECT 'album', mention_key, album_id FROM tastedb_raw.mentions
UNION ALL SELECT 'song', mention_key, song_id FROM tastedb_raw.mentions
UNION ALL SELECT 'item', mention_key, item_id FROM tastedb_raw.mentions;

-- 12.0 becomes 12 if a load has only such ids in that field. Format 1 does not say which file of
-- a load a like came from, so a load of several files may also have whole numbers.
CREATE TEMP TABLE floats AS
WITH uses AS NOT MATERIALIZED (
    SELECT load_id, user_key, mention_key FROM tastedb_raw.likes
    UNION ALL SELECT load_id, user_key, mention_key FROM tastedb_raw.plays
    UNION ALL SELECT load_id, user_key, NULL FROM tastedb_raw.zones
    UNION ALL SELECT load_id, NULL, mention_key FROM tastedb_raw.descriptions
),
doubtful AS (
    FROM ids WHERE id IS NOT NULL AND field IN (SELECT field FROM ids WHERE suffix(id, '.0'))
),
loaded AS (
    SELECT load_id, field, id FROM uses JOIN doubtful ON key = user_key AND field = 'user'
    UNION SELECT load_id, field, id FROM uses JOIN doubtful ON key = mention_key AND field <> 'user'
),
file_counts AS (
    SELECT load_id, count(*) AS files FROM tastedb_raw.files GROUP BY load_id
)
SELECT DISTINCT field, id
FROM loaded
JOIN file_counts USING (load_id)
QUALIFY suffix(id, '.0') AND bool_and(
    regexp_full_match(id, '-?\d+\.0') OR files > 1 AND regexp_full_match(id, '-?\d+')
) OVER (PARTITION BY load_id, field);

CREATE TEMP MACRO whole(kind, old_id) AS
    if(old_id IN (SELECT id FROM floats WHERE field = kind), old_id[:-3], old_id);

CREATE TEMP TABLE new_users AS
SELECT *, min(user_key) OVER (PARTITION BY new_id) AS new_key
FROM (SELECT user_key, user_id AS old_id, nfc_normalize(whole('user', user_id)) AS new_id FROM tastedb_raw.users);

UPDATE tastedb_raw.users SET user_id = new_id FROM new_users
WHERE users.user_key = new_users.user_key AND new_id <> old_id;

UPDATE tastedb_raw.aliases SET artist_id = whole('artist', artist_id), target_id = whole('artist', target_id);

UPDATE tastedb_raw.exclusions SET item_id = item_id[:-3]
WHERE (level, item_id) IN (SELECT (field, id) FROM floats);

CREATE TEMP TABLE renamed AS SELECT key FROM ids JOIN floats USING (field, id) WHERE field <> 'user';

UPDATE tastedb_raw.mentions SET
    artist_id = whole('artist', artist_id),
    album_id = whole('album', album_id),
    song_id = whole('song', song_id),
    item_id = whole('item', item_id)
WHERE mention_key IN (FROM renamed);

UPDATE tastedb_raw.mentions SET signature = md5_number(concat(
    artist_id, chr(0), artist, chr(0), album_id, chr(0), album, chr(0), album_artist, chr(0),
    song_id, chr(0), song, chr(0), item_id, chr(0), item, chr(0), genre
))
WHERE mention_key IN (FROM renamed);

CREATE TEMP TABLE joined_users AS SELECT user_key AS old_key, new_key FROM new_users WHERE new_key < user_key;

CREATE TEMP TABLE joined_mentions AS
SELECT mention_key AS old_key, min(mention_key) OVER (PARTITION BY signature) AS new_key
FROM tastedb_raw.mentions
WHERE EXISTS (FROM renamed)
QUALIFY new_key < old_key;

UPDATE tastedb_raw.likes SET user_key = new_key FROM joined_users WHERE user_key = old_key;
UPDATE tastedb_raw.plays SET user_key = new_key FROM joined_users WHERE user_key = old_key;
UPDATE tastedb_raw.zones SET user_key = new_key FROM joined_users WHERE user_key = old_key;
UPDATE tastedb_raw.replacements SET user_key = new_key FROM joined_users WHERE user_key = old_key;
UPDATE tastedb_raw.likes SET mention_key = new_key FROM joined_mentions WHERE mention_key = old_key;
UPDATE tastedb_raw.plays SET mention_key = new_key FROM joined_mentions WHERE mention_key = old_key;
UPDATE tastedb_raw.descriptions SET mention_key = new_key FROM joined_mentions WHERE mention_key = old_key;
DELETE FROM tastedb_raw.users WHERE user_key IN (SELECT old_key FROM joined_users);
DELETE FROM tastedb_raw.mentions WHERE mention_key IN (SELECT old_key FROM joined_mentions);

-- A load holds each user and mention once.
DELETE FROM tastedb_raw.likes WHERE rowid IN (
    SELECT rowid FROM tastedb_raw.likes
    WHERE user_key IN (SELECT new_key FROM joined_users) OR mention_key IN (SELECT new_key FROM joined_mentions)
    QUALIFY row_number() OVER (PARTITION BY load_id, user_key, mention_key ORDER BY liked_at) > 1
);

SELECT DISTINCT new_id
FROM (
    SELECT new_id, unnest([
        new_id, new_id || '.0', if(strlen(new_id) > length(new_id), decomposed(new_id), NULL)
    ]) AS form
    FROM new_users
    WHERE EXISTS (FROM tastedb_raw.forgotten)
)
JOIN tastedb_raw.forgotten ON user_hash = sha256((SELECT salt FROM tastedb_raw.meta) || form);
