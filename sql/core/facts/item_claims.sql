-- One row per item: what one of its mentions says of it, and whether others disagree.
-- A row's genre is the own genre of its subject, and a usual one of its album and artist.
-- A song is on many albums, so only a table of items gives it one.
-- `named_by` is a place in the mentions that holds the name: a row and a role in one number.
WITH said AS (
    SELECT
        item_key,
        CASE WHEN spelling IS NOT NULL THEN mention_key::BIGINT * 8 + enum_code(role) END AS named_by,
        spelling,
        artist_key,
        CASE WHEN is_described THEN album_key END AS album_key,
        CASE WHEN is_subject THEN genre_key END AS own_genre_key,
        CASE WHEN NOT is_subject THEN genre_key END AS usual_genre_key
    FROM tastedb_core.claims
)
SELECT
    item_key,
    min(COLUMNS(* EXCLUDE item_key)),
    coalesce(min(spelling) < max(spelling), false) AS is_respelled,
    coalesce(
        min(artist_key) < max(artist_key) OR min(album_key) < max(album_key)
        OR min(own_genre_key) < max(own_genre_key) OR min(usual_genre_key) < max(usual_genre_key),
        false
    ) AS is_relinked
FROM said
GROUP BY item_key
