-- One row per local month and genre with listens.
-- key: month, genre_id
WITH counted AS (
    SELECT
        date_trunc('month', local_time)::DATE AS month,
        genre_key AS item_key,
        sum(weight)::BIGINT AS listens,
        count(DISTINCT user_key) AS listeners
    FROM tastedb_core.listens
    WHERE local_time IS NOT NULL AND genre_key IS NOT NULL
    GROUP BY month, genre_key
)

SELECT
    month,  -- The month's first day.
    item_id AS genre_id,  -- The genre's id.
    item_name AS genre,  -- The genre's name.
    listens,  -- Listens.
    listeners,  -- Users who listened.
    listens / sum(listens) OVER (PARTITION BY month) AS share  -- Of the month's listens with a genre.
FROM counted
JOIN tastedb_core.items USING (item_key)
