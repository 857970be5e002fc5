-- One row per scope and method: how well its fingerprints recommend likes that they were not built
-- from. A fifth of each user's likes is hidden. `tastedb refresh --only studies` builds it.
-- key: scope, method
WITH recalls AS (
    SELECT
        *,
        recall - max(recall) FILTER (method = 'random') OVER (PARTITION BY scope, user_key) AS gain,
        percent_rank() OVER (PARTITION BY scope, method ORDER BY mainstreaminess) < 1 / 3 AS is_niche
    FROM tastedb_core.held_out_recalls
    JOIN tastedb_core.mainstreaminess USING (scope, user_key)
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    method,  -- A representative method; the user's k most_popular or most_played items; all_items of theirs; or no_items, which recommends the most popular.
    count(*) AS users,  -- Users who were scored. unique lacks those who are not identifiable, and most_played those without weights or listens.
    avg(k) AS mean_k,  -- Mean number of items to recommend from.
    avg(recalls.recall) AS recall,  -- Mean share of the hidden likes that are among the 20 items recommended.
    1.96 * stddev(recalls.recall) / sqrt(users) AS margin,  -- Half the width of its 95% interval.
    avg(recalls.recall) FILTER (is_niche) AS niche_recall,  -- The recall of the least mainstream third of these users.
    avg(gain) AS gain_over_random,  -- Their mean recall less that of their own random picks.
    1.96 * stddev(gain) / sqrt(users) AS gain_margin,  -- Half the width of its 95% interval.
    sampled_users  -- Size of the sample that everything was built from, in a large crowd; null if everyone was used.
FROM recalls
GROUP BY scope, method, sampled_users
