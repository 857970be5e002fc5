-- Stores the staged items and time zones. Gives how many rows of items or users tell anything new.
-- inputs: clean_users, user_keys, mention_refs, zone_names
INSERT INTO tastedb_raw.descriptions
SELECT DISTINCT $load_id, mention_key FROM mention_refs WHERE kind = 'items';

CREATE TEMP TABLE named_zones AS
WITH tallies AS (
    SELECT user_id, zone, bool_or(kind = 'users') AS is_listed, sum(row_count) AS votes
    FROM (FROM clean_users SEMI JOIN user_keys USING (user_ref))
    LEFT JOIN zone_names USING (timezone)
    WHERE zone IS NOT NULL OR kind = 'users'
    GROUP BY user_id, zone
)
SELECT
    user_key,
    first(zone ORDER BY zone IS NULL, is_listed DESC, votes DESC, zone) AS timezone,
    bool_or(is_listed) AS is_listed
FROM tallies
JOIN tastedb_raw.users USING (user_id)
GROUP BY user_key;

INSERT INTO tastedb_raw.zones SELECT $load_id, user_key, timezone FROM named_zones;

WITH before AS (
    SELECT user_key, arg_max(timezone, load_id) AS timezone
    FROM tastedb_raw.zones
    WHERE load_id < $load_id
    GROUP BY user_key
),
first_described AS (
    SELECT min(load_id) AS load_id
    FROM tastedb_raw.descriptions
    SEMI JOIN (FROM mention_refs WHERE kind = 'items') USING (mention_key)
    GROUP BY mention_key
)
SELECT (SELECT count(*) FROM first_described WHERE load_id = $load_id) + count(*)
FROM named_zones AS now
LEFT JOIN before USING (user_key)
WHERE is_listed AND (
    before.user_key IS NULL OR now.timezone IS NOT NULL AND now.timezone IS DISTINCT FROM before.timezone
);
