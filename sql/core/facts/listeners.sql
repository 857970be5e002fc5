-- One row per user with plays, with a digest that changes whenever their listens may have.
-- key: user_key
WITH mention_digests AS (
    SELECT mention_key, hash(artist_key, album_key, genre_key, is_excluded) AS digest
    FROM tastedb_core.mention_keys
),
played AS (
    SELECT user_key, bit_xor(hash(xor(hash(play_id), digest))) AS digest
    FROM tastedb_raw.plays
    JOIN mention_digests USING (mention_key)
    GROUP BY user_key
)
SELECT user_key, hash(stored.digest, played.digest, timezone) AS digest
FROM tastedb_core.play_digests AS stored
LEFT JOIN played USING (user_key)
JOIN tastedb_core.users USING (user_key)
