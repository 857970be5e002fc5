-- Gives the range of mentions that are new, or that an alias or a new id has given other items.
-- Deletes their rows from mention_items, and those of mentions that are gone.
-- results: digested_mentions
CREATE OR REPLACE TEMP VIEW digested_mentions AS
SELECT *, hash(credit_digest, (
    SELECT bit_xor(md5_number(concat(level, name_id, chr(0), own_id))) FROM tastedb_core.title_matches
)) AS digest
FROM tastedb_core.credited_mentions;

CREATE OR REPLACE TEMP TABLE stale AS
SELECT min(mention_key) AS first_key, max(mention_key) AS last_key
FROM digested_mentions
ANTI JOIN (FROM tastedb_core.mention_items WHERE is_subject) USING (mention_key, digest);

DELETE FROM tastedb_core.mention_items
WHERE mention_key BETWEEN (SELECT first_key FROM stale) AND (SELECT last_key FROM stale)
    OR mention_key NOT IN (SELECT mention_key FROM tastedb_core.mentions);

SELECT coalesce(first_key, 1), coalesce(last_key, 0) FROM stale;
