-- One row per user with plays, with a digest that changes whenever their listens may have.
-- key: user_key
WITH mention_digests AS (
    SELECT mention_key, hash(item_key, artist_key, album_key, genre_key, is_excluded) AS digest
    FROM tastedb_core.mention_keys
),
-- A stored play never changes, so its id is enough to hash.
played AS (
    SELECT user_key, bit_xor(hash(xor(hash(play_id), digest))) AS digest
    FROM tastedb_raw.plays
    JOIN mention_digests USING (mention_key)
    GROUP BY user_key
)
SELECT user_key, hash(digest, timezone) AS digest
FROM played
JOIN tastedb_core.users USING (user_key)
