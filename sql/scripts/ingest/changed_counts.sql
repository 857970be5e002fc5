-- What to add to the growth in plays, so that a count which changes an earlier one is a row kept,
-- and a count of 0 makes no other row seem a duplicate.
-- inputs: near, subjects, duplicates, duplicates_after
WITH plays AS (
    SELECT
        *,
        load_id < $load_id AND play_id NOT IN (SELECT play_id FROM duplicates) AS stood,
        play_id NOT IN (SELECT play_id FROM duplicates_after) AS stands
    FROM near
    JOIN subjects USING (mention_key)
),
counted AS (
    SELECT
        count(*) FILTER (stands) - count(*) FILTER (stood) AS growth,
        count(*) FILTER (stands AND load_id = $load_id) > 0
            AND sum(coalesce(weight, 1)) FILTER (stands) <> sum(coalesce(weight, 1)) FILTER (stood) AS is_changed
    FROM plays
    GROUP BY user_key, row_key, started_at, implausible_at
    HAVING bool_or(stood) AND bool_or(load_id = $load_id AND weight IS NOT NULL)
)
SELECT coalesce(sum(greatest(growth, is_changed::INTEGER) - growth), 0) FROM counted;
