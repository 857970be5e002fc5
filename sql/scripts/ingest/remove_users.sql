-- Deletes the users' facts, and records a salted hash of each id. Gives whether any was there.
CREATE TEMP TABLE leaving AS
SELECT user_key FROM tastedb_raw.users WHERE user_id IN (SELECT unnest($user_ids));

CREATE TEMP TABLE their_loads AS
SELECT load_id, bool_and(user_key IN (FROM leaving)) AS is_theirs_alone
FROM (
    SELECT load_id, user_key FROM tastedb_raw.likes
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.unlikes
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.plays
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.episodes
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.zones
)
SEMI JOIN (FROM tastedb_raw.loads WHERE source_name IS NULL) USING (load_id)
GROUP BY load_id
HAVING bool_or(user_key IN (FROM leaving));

-- These loads are no longer complete, and the digest of a small file could confirm its contents.
UPDATE tastedb_raw.loads SET source_digest = NULL, content_digest = NULL
WHERE load_id IN (SELECT load_id FROM their_loads);

-- The name of a person's own file may tell who they are without holding their id.
UPDATE tastedb_raw.loads SET source = '…'
WHERE load_id IN (SELECT load_id FROM their_loads WHERE is_theirs_alone);

UPDATE tastedb_raw.files SET source = '…', path = NULL
WHERE load_id IN (SELECT load_id FROM their_loads WHERE is_theirs_alone);

DELETE FROM tastedb_raw.likes WHERE user_key IN (FROM leaving);
DELETE FROM tastedb_raw.unlikes WHERE user_key IN (FROM leaving);
DELETE FROM tastedb_raw.replacements WHERE user_key IN (FROM leaving);
DELETE FROM tastedb_raw.plays WHERE user_key IN (FROM leaving);
DELETE FROM tastedb_raw.episodes WHERE user_key IN (FROM leaving);
DELETE FROM tastedb_raw.zones WHERE user_key IN (FROM leaving);
DELETE FROM tastedb_raw.attributes WHERE user_key IN (FROM leaving);

INSERT INTO tastedb_raw.forgotten
SELECT sha256(salt || unnest($user_ids)) FROM tastedb_raw.meta
EXCEPT FROM tastedb_raw.forgotten;

SELECT EXISTS (FROM leaving);
