-- Zones, attributes and descriptions of items, for pull_changes.sql. Items have no user, so a
-- negative key stands for their owner.
WITH details (part, place, load_id, ended_by, owner, subject, value) AS (
    SELECT 'zones', rowid, load_id, ended_by, user_key, '', timezone FROM tastedb_raw.zones
    UNION ALL
    SELECT 'attributes', rowid, load_id, ended_by, user_key, attribute, value FROM tastedb_raw.attributes
    UNION ALL
    SELECT 'descriptions', rowid, load_id, ended_by, -mention_key, '', votes::VARCHAR FROM tastedb_raw.descriptions
)
SELECT
    part, place, load_id, owner,
    hash(md5_number(subject)) AS group_hash,
    hash(md5_number(value)) AS row_hash
FROM details
WHERE ended_by IS NULL;
