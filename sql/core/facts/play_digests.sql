-- One row per user with plays, with a digest that changes whenever their duplicates may have.
-- key: user_key
WITH songs AS (
    SELECT mention_key, hash(item_key, artist_key, tie_breaker) AS digest FROM tastedb_core.mention_songs
),
-- A stored play never changes, so its id is enough to hash.
digests AS (
    SELECT user_key, hash(xor(hash(play_id), digest)) AS digest, true AS is_play
    FROM tastedb_raw.plays
    JOIN songs USING (mention_key)
    WHERE ended_by IS NULL
    UNION ALL
    SELECT DISTINCT user_key, hash(title_hash), false FROM tastedb_raw.episodes WHERE ended_by IS NULL
)
SELECT user_key, bit_xor(digest) AS digest FROM digests GROUP BY user_key HAVING bool_or(is_play)
