-- A load's plays, and the earlier ones that they may repeat. Gives how many there are of each,
-- and how many of the load's have a count, and a count of 0.
-- inputs: loading_users
-- results: near
SET VARIABLE span = (
    SELECT {
        'first': min(started_at) - INTERVAL 1 HOUR,
        'last': max(started_at) + INTERVAL 1 HOUR,
        'has_undated': count(*) > count(started_at)
    }
    FROM tastedb_raw.plays
    WHERE load_id = $load_id
);

CREATE TEMP VIEW near AS
SELECT *
FROM tastedb_raw.plays
SEMI JOIN loading_users USING (user_key)
WHERE ended_by IS NULL AND (
    started_at BETWEEN getvariable('span').first AND getvariable('span').last
    OR started_at IS NULL AND getvariable('span').has_undated
);

SELECT
    count(*) FILTER (load_id = $load_id),
    count(*) FILTER (load_id < $load_id),
    count(weight) FILTER (load_id = $load_id),
    count(*) FILTER (load_id = $load_id AND weight = 0)
FROM near;
