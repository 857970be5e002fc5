-- One row per user and liked item, with the time of the first like. A later load's weight for the
-- same row replaces the earlier, and the weights of an item's spellings add up.
-- A load holds each user and mention once, so most likes need no grouping.
WITH origins AS (
    -- A pull stores only the rows that changed, so all those of one source count as one load.
    SELECT load_id, min(load_id) OVER (PARTITION BY coalesce(source_name, '#' || load_id)) AS origin
    FROM tastedb_raw.loads
),
respelled AS (
    FROM tastedb_core.standing_likes WHERE has_spellings
),
weights AS (
    SELECT user_key, level, item_key, NULL AS liked_at, weight
    FROM respelled
    JOIN origins USING (load_id)
    WHERE weight IS NOT NULL
    QUALIFY origin = arg_max(origin, load_id) OVER (PARTITION BY user_key, row_key)
        AND load_id = max(load_id) OVER (PARTITION BY user_key, mention_key)
)
SELECT user_key, level, item_key, liked_at, weight
FROM tastedb_raw.likes
JOIN tastedb_core.liked_mentions USING (mention_key)
ANTI JOIN tastedb_core.reloaded_users USING (user_key)
WHERE NOT has_spellings AND ended_by IS NULL
UNION ALL
SELECT user_key, level, item_key, min(liked_at), arg_max(weight, load_id)
FROM tastedb_core.standing_likes
JOIN tastedb_core.reloaded_users USING (user_key)
WHERE NOT has_spellings
GROUP BY ALL
UNION ALL
SELECT user_key, level, item_key, min(liked_at), fsum(weight)
FROM (SELECT user_key, level, item_key, liked_at, NULL AS weight FROM respelled UNION ALL FROM weights)
GROUP BY ALL
