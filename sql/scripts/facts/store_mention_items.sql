-- Gives keys to the items in `identities`, and stores what each mention says about each of them.
-- An item is numbered once and for good, so that results built earlier keep their meaning.
-- inputs: identities
CREATE OR REPLACE TEMP TABLE keys AS
WITH named AS (
    SELECT DISTINCT level::VARCHAR AS level, title_id AS item_id FROM identities WHERE title_id NOT NULL
    UNION ALL SELECT DISTINCT 'album', album_id FROM identities WHERE album_id NOT NULL
    UNION ALL SELECT DISTINCT 'genre', genre_id FROM identities WHERE genre_id NOT NULL
    UNION ALL SELECT DISTINCT 'artist', id
    FROM (SELECT artist_id AS id FROM identities UNION ALL SELECT album_artist_id FROM identities)
    WHERE id NOT NULL
)
SELECT
    known.item_key IS NULL AS is_new,
    coalesce(
        known.item_key,
        (SELECT coalesce(max(item_key), 0) FROM tastedb_core.item_keys)
            + count(CASE WHEN is_new THEN 1 END) OVER (ROWS UNBOUNDED PRECEDING)
    )::INTEGER AS item_key,
    level,
    item_id
FROM named
LEFT JOIN tastedb_core.item_keys AS known USING (level, item_id);

INSERT INTO tastedb_core.item_keys SELECT item_key, level, item_id FROM keys WHERE is_new;

CREATE OR REPLACE TEMP TABLE keyed AS
SELECT
    mention_key,
    identities.level,
    COLUMNS('_spelling$|_merged$|row_key|digest'),
    title.item_key AS title_key,
    album.item_key AS album_key,
    artist.item_key AS artist_key,
    album_artist.item_key AS album_artist_key,
    genre.item_key AS genre_key,
    (hash(md5_number(concat(album_id, '|', artist_id, '|', genre_id))) >> 33)::INTEGER AS tie_breaker
FROM identities
LEFT JOIN (FROM keys WHERE level IN ('song', 'item')) AS title
    ON title.item_id = title_id AND (title.level = 'song') = (identities.level = 'song')
LEFT JOIN (FROM keys WHERE level = 'album') AS album ON album.item_id = album_id
LEFT JOIN (FROM keys WHERE level = 'artist') AS artist ON artist.item_id = artist_id
LEFT JOIN (FROM keys WHERE level = 'artist') AS album_artist ON album_artist.item_id = album_artist_id
LEFT JOIN (FROM keys WHERE level = 'genre') AS genre ON genre.item_id = genre_id;

DROP TABLE identities;

INSERT INTO tastedb_core.mention_items
SELECT
    mention_key, level::VARCHAR, title_key, title_spelling, true, false,
    artist_key, if(level = 'song', album_key, NULL), genre_key, tie_breaker, row_key, digest
FROM keyed WHERE title_key IS NOT NULL
UNION ALL
SELECT
    mention_key, 'album', album_key, album_spelling, level = 'album', false,
    coalesce(album_artist_key, artist_key), NULL, genre_key,
    if(level = 'album', tie_breaker, NULL), if(level = 'album', row_key, NULL), digest
FROM keyed WHERE album_key IS NOT NULL
UNION ALL
SELECT
    mention_key, 'artist', artist_key, artist_spelling, level = 'artist', is_artist_merged,
    NULL, NULL, genre_key, if(level = 'artist', tie_breaker, NULL), if(level = 'artist', row_key, NULL), digest
FROM keyed WHERE artist_key IS NOT NULL
UNION ALL
SELECT
    mention_key, 'album_artist', album_artist_key, album_artist_spelling, false, is_album_artist_merged,
    NULL, NULL, NULL, NULL, NULL, digest
FROM keyed WHERE album_artist_key IS NOT NULL
UNION ALL
SELECT mention_key, 'genre', genre_key, genre_spelling, false, false, NULL, NULL, NULL, NULL, NULL, digest
FROM keyed WHERE genre_key IS NOT NULL;
