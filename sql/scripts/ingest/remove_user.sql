-- Deletes one user's facts, and records a salted hash of the id.
SET VARIABLE user_key = (SELECT user_key FROM tastedb_raw.users WHERE user_id = $user_id);

CREATE OR REPLACE TEMP TABLE their_loads AS
SELECT load_id, bool_and(user_key = getvariable('user_key')) AS is_theirs_alone
FROM (
    SELECT load_id, user_key FROM tastedb_raw.likes
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.plays
    UNION ALL SELECT load_id, user_key FROM tastedb_raw.zones
)
GROUP BY load_id
HAVING bool_or(user_key = getvariable('user_key'));

-- These loads are no longer complete, and the digest of a small file could confirm its contents.
UPDATE tastedb_raw.loads SET source_digest = NULL, content_digest = NULL
WHERE load_id IN (SELECT load_id FROM their_loads);

-- The name of a person's own file may tell who they are without holding their id.
UPDATE tastedb_raw.loads SET source = '…'
WHERE load_id IN (SELECT load_id FROM their_loads WHERE is_theirs_alone);

UPDATE tastedb_raw.files SET source = '…'
WHERE load_id IN (SELECT load_id FROM their_loads WHERE is_theirs_alone);

DELETE FROM tastedb_raw.likes WHERE user_key = getvariable('user_key');
DELETE FROM tastedb_raw.replacements WHERE user_key = getvariable('user_key');
DELETE FROM tastedb_raw.plays WHERE user_key = getvariable('user_key');
DELETE FROM tastedb_raw.zones WHERE user_key = getvariable('user_key');

INSERT INTO tastedb_raw.forgotten
SELECT sha256(salt || $user_id) FROM tastedb_raw.meta
EXCEPT FROM tastedb_raw.forgotten;

SELECT getvariable('user_key') IS NOT NULL;
