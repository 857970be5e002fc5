-- The first and last key of ranges of users, each with about $size rows of listens.
SELECT min(user_key), max(user_key)
FROM (
    SELECT user_key, sum(count(*)) OVER (ORDER BY user_key) // $size AS batch
    FROM tastedb_core.profile_listens
    GROUP BY user_key
)
GROUP BY batch
ORDER BY batch
