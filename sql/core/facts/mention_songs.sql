-- One row per mention: what it is about, and what decides which of two records of a play is kept.
-- as: view
SELECT
    mention_key,
    item_key,
    artist_key,
    row_key,
    (album_key IS NOT NULL)::TINYINT + (genre_key IS NOT NULL)::TINYINT AS details,
    tie_breaker
FROM tastedb_core.mention_items
WHERE is_subject
