-- The stored likes that nothing has ended. A full list (`load --replace`) takes the place of the
-- user's earlier likes at its level. A no ends those with an earlier time, else from an earlier load.
-- as: view
WITH full_lists AS (
    SELECT user_key, level::tastedb_core."level" AS level, max(load_id) AS since
    FROM tastedb_raw.replacements
    WHERE ended_by IS NULL
    GROUP BY ALL
),
-- As a list, since DuckDB would compare every like with every no in an anti join on their times.
nos AS (
    SELECT user_key, item_key, list({load_id: load_id, moment: unliked_at}) AS nos
    FROM tastedb_raw.unlikes
    JOIN tastedb_core.mention_songs USING (mention_key)
    WHERE ended_by IS NULL
    GROUP BY user_key, item_key
)
SELECT load_id, user_key, mention_key, level, item_key, row_key, has_spellings, liked_at, weight
FROM (SELECT *, coalesce(last_liked_at, liked_at) AS latest FROM tastedb_raw.likes)
JOIN tastedb_core.liked_mentions USING (mention_key)
LEFT JOIN full_lists USING (user_key, level)
LEFT JOIN nos USING (user_key, item_key)
WHERE ended_by IS NULL AND load_id >= coalesce(since, 0) AND (
    nos IS NULL
    OR len(list_filter(nos, lambda said: if(said.moment <> latest, said.moment > latest, said.load_id > load_id))) = 0
)
