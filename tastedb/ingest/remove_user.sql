-- Deletes one user's facts, and records a salted hash of the id.
SET VARIABLE user_key = (SELECT user_key FROM tastedb_raw.users WHERE user_id = getvariable('user_id'));

-- What these loads brought no longer stands whole, and a digest of a small file is a trace of it.
UPDATE tastedb_raw.loads SET source_digest = NULL, content_digest = NULL WHERE load_id IN (
    SELECT load_id FROM tastedb_raw.likes WHERE user_key = getvariable('user_key')
    UNION SELECT load_id FROM tastedb_raw.plays WHERE user_key = getvariable('user_key')
    UNION SELECT load_id FROM tastedb_raw.zones WHERE user_key = getvariable('user_key')
);

DELETE FROM tastedb_raw.likes WHERE user_key = getvariable('user_key');
DELETE FROM tastedb_raw.replacements WHERE user_key = getvariable('user_key');
DELETE FROM tastedb_raw.plays WHERE user_key = getvariable('user_key');
DELETE FROM tastedb_raw.zones WHERE user_key = getvariable('user_key');

INSERT INTO tastedb_raw.forgotten
SELECT sha256(salt || getvariable('user_id')) FROM tastedb_raw.meta
EXCEPT FROM tastedb_raw.forgotten;

SELECT getvariable('user_key') IS NOT NULL;
