-- An id of under four characters is taken out only where it stands alone, or forgetting
-- user 2 would spoil every path with a 2 in it.
SET VARIABLE pattern = CASE
    WHEN length(getvariable('user_id')) < 4
    THEN '(^|[^\pL\pN])' || regexp_escape(getvariable('user_id')) || '($|[^\pL\pN])'
    ELSE '()' || regexp_escape(getvariable('user_id')) || '()'
END;

UPDATE tastedb_raw.loads
SET source = regexp_replace(source, getvariable('pattern'), '\1…\2', 'gi')
WHERE regexp_matches(source, getvariable('pattern'), 'i');

UPDATE tastedb_raw.files
SET source = regexp_replace(source, getvariable('pattern'), '\1…\2', 'gi')
WHERE regexp_matches(source, getvariable('pattern'), 'i');
