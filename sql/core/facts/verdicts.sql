-- One row per disputed item, with the value of each attribute that most loaded rows give.
WITH uses AS (
    SELECT mention_key, count(*) AS row_count
    FROM (
        SELECT mention_key FROM tastedb_raw.likes
        UNION ALL
        SELECT mention_key FROM tastedb_raw.plays
        UNION ALL
        SELECT mention_key FROM tastedb_raw.descriptions
    )
    SEMI JOIN tastedb_core.disputes USING (mention_key)
    GROUP BY mention_key
),
tallies AS (
    SELECT item_key, attribute, value, value_key, standing, sum(row_count) AS votes
    FROM tastedb_core.disputes
    JOIN uses USING (mention_key)
    GROUP BY ALL
),
winners AS (
    SELECT * FROM tallies
    QUALIFY row_number() OVER (PARTITION BY item_key, attribute ORDER BY standing, votes DESC, value) = 1
)
SELECT
    item_key,
    min(value) FILTER (attribute = 'name') AS name,
    min(value_key) FILTER (attribute = 'artist_key') AS artist_key,
    min(value_key) FILTER (attribute = 'album_key') AS album_key,
    min(value_key) FILTER (attribute = 'genre_key') AS genre_key,
    min(value_key) FILTER (attribute = 'usual_genre_key') AS usual_genre_key
FROM winners
GROUP BY item_key
