-- The songs, albums and items with an id whose title also comes without one, and so may be joined.
-- `credit` is the artist's id, else name: and the name as spelled.
WITH titles AS NOT MATERIALIZED (
    SELECT
        'song' AS level,
        song_id AS own_id,
        song_folded AS folded,
        coalesce(artist_id, 'name:' || artist) AS credit,
        artist_folded
    FROM tastedb_raw.mentions
    UNION ALL
    SELECT
        'album',
        album_id,
        album_folded,
        coalesce('name:' || album_artist, artist_id, 'name:' || artist),
        coalesce(album_artist_folded, artist_folded)
    FROM tastedb_raw.mentions
    UNION ALL
    SELECT 'item', item_id, item_folded, NULL, NULL FROM tastedb_raw.mentions
)
SELECT DISTINCT *
FROM (FROM titles WHERE own_id IS NOT NULL AND folded IS NOT NULL)
SEMI JOIN (FROM titles WHERE own_id IS NULL AND folded IS NOT NULL) USING (level, folded)
