-- The mentions all of whose rows a later load has ended.
WITH uses AS NOT MATERIALIZED (
    SELECT mention_key, ended_by FROM tastedb_raw.likes
    UNION ALL SELECT mention_key, ended_by FROM tastedb_raw.unlikes
    UNION ALL SELECT mention_key, ended_by FROM tastedb_raw.plays
    UNION ALL SELECT mention_key, ended_by FROM tastedb_raw.descriptions
)
SELECT mention_key
FROM uses
SEMI JOIN (SELECT DISTINCT mention_key FROM uses WHERE ended_by IS NOT NULL) USING (mention_key)
GROUP BY mention_key
HAVING count(ended_by) = count(*)
