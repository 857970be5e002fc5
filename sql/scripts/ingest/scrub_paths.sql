-- Takes a user's id out of the recorded file names. An id of under four characters is taken out
-- only where it stands alone, or forgetting user 2 would spoil every path with a 2 in it.
SET VARIABLE pattern = CASE
    WHEN length($user_id) < 4
    THEN '(?i)(^|[^\pL\pN])' || regexp_escape(nfc_normalize($user_id)) || '($|[^\pL\pN])'
    ELSE '(?i)()' || regexp_escape(nfc_normalize($user_id)) || '()'
END;

-- A match takes the character after it, so in 2/2 the second needs another pass.
CREATE OR REPLACE TEMP MACRO once(text) AS regexp_replace(text, getvariable('pattern'), '\1…\2', 'g');
CREATE OR REPLACE TEMP MACRO scrubbed(path) AS once(once(nfc_normalize(path)));

UPDATE tastedb_raw.loads SET source = scrubbed(source) WHERE scrubbed(source) <> nfc_normalize(source);
UPDATE tastedb_raw.files SET source = scrubbed(source) WHERE scrubbed(source) <> nfc_normalize(source);
UPDATE tastedb_raw.files SET path = scrubbed(path) WHERE scrubbed(path) <> nfc_normalize(path);
