-- One row per item: what one of its mentions says of it, and whether others disagree.
-- A row's genre is the own genre of its subject, and a usual one of its album and artist.
-- A song is on many albums, so only a table of items gives it one.
WITH said AS (
    SELECT
        item_key,
        CASE WHEN spelling IS NOT NULL THEN mention_key END AS name_mention_key,
        role,
        spelling,
        artist_key,
        CASE WHEN mention_key IN (SELECT mention_key FROM tastedb_core.descriptions) THEN album_key END
            AS album_key,
        CASE WHEN is_subject THEN genre_key END AS own_genre_key,
        CASE WHEN NOT is_subject THEN genre_key END AS usual_genre_key
    FROM tastedb_core.mention_items
    ANTI JOIN tastedb_core.unused_mentions USING (mention_key)
)
SELECT
    item_key,
    arg_min(role, name_mention_key) AS name_role,
    min(COLUMNS(* EXCLUDE (item_key, role))),
    coalesce(min(spelling) < max(spelling), false) AS is_name_disputed,
    coalesce(
        min(artist_key) < max(artist_key) OR min(album_key) < max(album_key)
        OR min(own_genre_key) < max(own_genre_key) OR min(usual_genre_key) < max(usual_genre_key),
        false
    ) AS is_link_disputed
FROM said
GROUP BY item_key
