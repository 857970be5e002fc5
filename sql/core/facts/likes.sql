-- One row per user and liked item, with the time of the first like. A full list
-- (`load --replace`) takes the place of the user's earlier likes at its level.
-- A load holds each user and mention once, so most likes need no grouping.
WITH resolved AS NOT MATERIALIZED (
    SELECT load_id, user_key, level, item_key, liked_at, has_spellings
    FROM tastedb_raw.likes
    JOIN tastedb_core.liked_mentions USING (mention_key)
),
full_lists AS (
    SELECT user_key, level::tastedb_core."level" AS level, max(load_id) AS since
    FROM tastedb_raw.replacements
    GROUP BY ALL
),
maybe_repeated AS (
    FROM resolved JOIN tastedb_core.reloaded_users USING (user_key)
    UNION ALL
    FROM resolved ANTI JOIN tastedb_core.reloaded_users USING (user_key) WHERE has_spellings
)
SELECT user_key, level, item_key, liked_at
FROM resolved
ANTI JOIN tastedb_core.reloaded_users USING (user_key)
WHERE NOT has_spellings
UNION ALL
SELECT user_key, level, item_key, min(liked_at)
FROM maybe_repeated
LEFT JOIN full_lists USING (user_key, level)
WHERE load_id >= coalesce(since, 0)
GROUP BY ALL
