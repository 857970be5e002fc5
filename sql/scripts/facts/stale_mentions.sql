-- Gives the range of mentions that are new, or that an alias or a new id has given other items.
-- Deletes their rows from mention_items, and those of mentions that are gone.
-- results: digested_mentions
SET VARIABLE has_rules =
    EXISTS (FROM tastedb_raw.aliases) OR EXISTS (FROM tastedb_core.artist_credits)
    OR EXISTS (FROM tastedb_core.title_matches);

-- Without such rules, a mention's items depend on nothing but itself.
CREATE OR REPLACE TEMP VIEW digested_mentions AS
SELECT *, if(getvariable('has_rules'), hash(credit_digest, (
    SELECT bit_xor(md5_number(concat(level, name_id, chr(0), own_id))) FROM tastedb_core.title_matches
)), 0) AS digest
FROM tastedb_core.credited_mentions;

CREATE OR REPLACE TEMP TABLE changed AS
WITH wanted AS (
    SELECT mention_key, digest FROM digested_mentions WHERE getvariable('has_rules')
    UNION ALL SELECT mention_key, 0 FROM tastedb_core.mentions WHERE NOT getvariable('has_rules')
)
SELECT mention_key, wanted.digest IS NULL AS is_gone
FROM wanted
FULL JOIN (FROM tastedb_core.mention_items WHERE is_subject) AS stored USING (mention_key)
WHERE wanted.digest IS DISTINCT FROM stored.digest;

SET VARIABLE stale = (
    SELECT [coalesce(min(mention_key), 1), coalesce(max(mention_key), 0)] FROM changed WHERE NOT is_gone
);

DELETE FROM tastedb_core.mention_items WHERE mention_key IN (SELECT mention_key FROM changed WHERE is_gone);
DELETE FROM tastedb_core.mention_items WHERE mention_key BETWEEN getvariable('stale')[1] AND getvariable('stale')[2];

SELECT getvariable('stale')[1], getvariable('stale')[2];
