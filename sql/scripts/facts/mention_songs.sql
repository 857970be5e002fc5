-- For each mention, its song, and what decides which of two records of a play is kept.
SELECT
    mention_key,
    item_key,
    (album_key IS NOT NULL)::TINYINT + (genre_key IS NOT NULL)::TINYINT AS details,
    tie_breaker
FROM tastedb_core.mention_keys
