-- Writes the tutorial's two files. Users with large collections are more often on the paid plan.
-- inputs: likes, items, listens, zones
COPY (
    SELECT
        user_id,
        artist,
        if(count(*) OVER (PARTITION BY user_id) > 10 * (user_id % 7), 'paid', 'free') AS plan,
        CASE
            WHEN user_id % 20 < 10 THEN 'France'
            WHEN user_id % 20 < 16 THEN 'Germany'
            WHEN user_id % 20 < 19 THEN 'Brazil'
            ELSE 'Iceland'
        END AS country
    FROM likes
    JOIN items USING (artist_id)
    ORDER BY user_id, artist_id
) TO 'likes.csv';

COPY (
    SELECT
        user_id,
        strftime(timezone('UTC', time), '%Y-%m-%dT%H:%M:%SZ') AS time,
        artist,
        album,
        song,
        genre,
        ms_played,
        timezone
    FROM listens
    JOIN zones USING (user_id)
    ORDER BY user_id::INTEGER, listens.time
) TO 'listens.csv';
