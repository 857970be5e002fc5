-- The stored likes that nothing has ended. A full list (`load --replace`) takes the place of the
-- user's earlier likes at its level. A no ends those with an earlier time, else from an earlier load.
-- as: view
WITH full_lists AS (
    SELECT user_key, level::tastedb_core."level" AS level, max(load_id) AS since
    FROM tastedb_raw.replacements
    WHERE ended_by IS NULL
    GROUP BY ALL
),
nos AS (
    SELECT load_id AS no_load_id, user_key AS no_user_key, item_key AS no_item_key, unliked_at
    FROM tastedb_raw.unlikes
    JOIN tastedb_core.mention_songs USING (mention_key)
    WHERE ended_by IS NULL
)
SELECT load_id, user_key, mention_key, level, item_key, row_key, has_spellings, liked_at, weight
FROM (SELECT *, coalesce(last_liked_at, liked_at) AS latest FROM tastedb_raw.likes)
JOIN tastedb_core.liked_mentions USING (mention_key)
LEFT JOIN full_lists USING (user_key, level)
ANTI JOIN nos ON no_user_key = user_key AND no_item_key = item_key
    AND if(unliked_at <> latest, unliked_at > latest, no_load_id > load_id)
WHERE ended_by IS NULL AND load_id >= coalesce(since, 0)
