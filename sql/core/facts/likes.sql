-- One row per user and liked item, with the time of the first like.
-- A load holds each user and mention once, so only the likes of users with several loads,
-- or of items with several spellings, need grouping.
WITH liked AS (
    SELECT
        mention_key,
        level::ENUM('artist', 'album', 'song', 'item') AS level,
        item_key,
        count(*) OVER (PARTITION BY item_key) > 1 AS has_spellings
    FROM tastedb_core.mention_keys
    SEMI JOIN (SELECT DISTINCT mention_key FROM tastedb_raw.likes) USING (mention_key)
    WHERE NOT is_excluded
),
reloaded AS MATERIALIZED (
    SELECT user_key FROM tastedb_raw.likes GROUP BY user_key HAVING min(load_id) < max(load_id)
),
full_lists AS (
    SELECT user_key, level::ENUM('artist', 'album', 'song', 'item') AS level, max(load_id) AS since
    FROM tastedb_raw.replacements
    GROUP BY ALL
),
resolved AS NOT MATERIALIZED (
    SELECT user_key, level, item_key, liked_at, has_spellings
    FROM tastedb_raw.likes
    JOIN liked USING (mention_key)
    LEFT JOIN full_lists USING (user_key, level)
    WHERE load_id >= coalesce(since, 0)
)
SELECT user_key, level, item_key, liked_at
FROM resolved
ANTI JOIN reloaded USING (user_key)
WHERE NOT has_spellings
UNION ALL
SELECT user_key, level, item_key, min(liked_at)
FROM (
    FROM resolved WHERE has_spellings
    UNION ALL
    FROM resolved SEMI JOIN reloaded USING (user_key) WHERE NOT has_spellings
)
GROUP BY ALL
