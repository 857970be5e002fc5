-- The mentions that no fact refers to.
-- results: orphans
CREATE OR REPLACE TEMP TABLE orphans AS
SELECT mention_key FROM tastedb_raw.mentions WHERE mention_key NOT IN (
    SELECT mention_key FROM tastedb_raw.likes
    UNION SELECT mention_key FROM tastedb_raw.unlikes
    UNION SELECT mention_key FROM tastedb_raw.plays
    UNION SELECT mention_key FROM tastedb_raw.descriptions
);
