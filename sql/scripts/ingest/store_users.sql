-- Stores the staged time zones and attributes. Gives how many rows of users tell anything new.
-- inputs: clean_users, user_keys, zone_names, staged_rows, mention_refs
CREATE TEMP TABLE named_zones AS
-- A zone would make a user of somebody who has nothing but counts of 0.
WITH silent AS (
    SELECT user_ref
    FROM staged_rows
    SEMI JOIN (FROM mention_refs WHERE kind = 'listens') USING (music_ref)
    WHERE weight IS NOT NULL
    GROUP BY user_ref
    HAVING max(weight) = 0
),
tallies AS (
    SELECT user_key, zone, bool_or(kind = 'users') AS is_listed, sum(row_count) AS votes
    FROM clean_users
    LEFT JOIN zone_names USING (timezone)
    JOIN user_keys USING (user_ref)
    ANTI JOIN silent USING (user_ref)
    WHERE zone IS NOT NULL OR kind = 'users'
    GROUP BY user_key, zone
)
SELECT
    user_key,
    first(zone ORDER BY zone IS NULL, is_listed DESC, votes DESC, zone) AS timezone,
    bool_or(is_listed) AS is_listed
FROM tallies
GROUP BY user_key;

INSERT INTO tastedb_raw.zones SELECT $load_id, user_key, timezone, NULL FROM named_zones;

-- Attributes become columns, whose names ignore case, so each keeps its first spelling.
INSERT INTO tastedb_raw.attributes
WITH tallies AS (
    SELECT user_key, attribute, value, bool_or(kind = 'users') AS is_listed, sum(row_count) AS votes
    FROM (SELECT user_ref, kind, row_count, unnest(attributes, recursive := true) FROM clean_users)
    JOIN user_keys USING (user_ref)
    WHERE value IS NOT NULL
    GROUP BY ALL
),
spellings AS (
    SELECT lower(attribute) AS folded, arg_min(attribute, (is_new, attribute)) AS spelling
    FROM (
        SELECT DISTINCT attribute, false AS is_new FROM tastedb_raw.attributes
        UNION ALL SELECT DISTINCT attribute, true FROM tallies
    )
    GROUP BY folded
)
SELECT $load_id, user_key, spelling, arg_min(value, (NOT is_listed, -votes, value)), NULL
FROM tallies
JOIN spellings ON folded = lower(attribute)
GROUP BY user_key, spelling;

WITH said AS (
    SELECT load_id, user_key, 'timezone' AS attribute, timezone AS value, ended_by FROM tastedb_raw.zones
    UNION ALL SELECT load_id, user_key, attribute, value, ended_by FROM tastedb_raw.attributes
),
changed_users AS (
    SELECT DISTINCT user_key
    FROM said
    SEMI JOIN (FROM named_zones WHERE is_listed) USING (user_key)
    WHERE ended_by IS NULL
    GROUP BY user_key, attribute
    HAVING min(load_id) = $load_id
        OR arg_max(value, load_id) IS DISTINCT FROM arg_max(value, load_id) FILTER (load_id < $load_id)
)
SELECT count(*) FROM changed_users;
