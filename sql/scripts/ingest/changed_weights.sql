-- How many of the likes that were held already get another weight from this load.
-- inputs: held, loading_users, subjects
WITH totals AS (
    SELECT user_key, item_key, row_key, load_id, fsum(weight) AS total
    FROM tastedb_raw.likes
    SEMI JOIN loading_users USING (user_key)
    JOIN subjects USING (mention_key)
    SEMI JOIN held USING (user_key, item_key)
    WHERE weight IS NOT NULL AND ended_by IS NULL
    GROUP BY ALL
),
changed AS (
    SELECT DISTINCT user_key, item_key
    FROM totals
    GROUP BY user_key, item_key, row_key
    HAVING max(load_id) = $load_id
        AND arg_max(total, load_id) IS DISTINCT FROM arg_max(total, load_id) FILTER (load_id < $load_id)
)
SELECT count(*) FROM changed;
