-- Finds the ids of all that a range of mentions name. The title is the song, or an item of another kind.
-- inputs: digested_mentions
-- results: identities

-- DuckDB's own hash of text collides for names that differ only in every eighth byte.
CREATE OR REPLACE TEMP MACRO spelling_of(name) AS
    CASE WHEN name IS NOT NULL THEN hash(md5_number(name)) END;

CREATE OR REPLACE TEMP TABLE identities AS
WITH named AS (
    SELECT
        *,
        if(level = 'song', song_id, item_id) AS title_id,
        CASE WHEN title_id IS NULL THEN
            if(level = 'song', concat('name:', song_prefix) || song_folded, 'name:' || item_folded)
        END AS title_name_id,
        CASE WHEN album_id IS NULL THEN concat('name:', album_prefix) || album_folded END AS album_name_id
    FROM digested_mentions
    WHERE mention_key BETWEEN $first_key AND $last_key
)
SELECT
    mention_key,
    digest,
    named.level::tastedb_core."level" AS level,
    coalesce(title_id, of_title.own_id, title_name_id) AS title_id,
    coalesce(album_id, of_album.own_id, album_name_id) AS album_id,
    artist_id,
    album_artist_id,
    genre_folded AS genre_id,
    spelling_of(named.level || CASE named.level
        WHEN 'artist' THEN coalesce(own_artist_id, 'name:' || artist)
        WHEN 'album' THEN coalesce(album_id, concat(coalesce(own_artist_id, artist), chr(0), album))
        WHEN 'song' THEN coalesce(title_id, concat(coalesce(own_artist_id, artist), chr(0), song))
        ELSE coalesce(title_id, 'name:' || item)
    END) AS row_key,
    spelling_of(if(named.level = 'song', song, item)) AS title_spelling,
    spelling_of(album) AS album_spelling,
    spelling_of(artist) AS artist_spelling,
    spelling_of(album_artist) AS album_artist_spelling,
    spelling_of(genre) AS genre_spelling,
    is_artist_merged,
    is_album_artist_merged
FROM named
LEFT JOIN tastedb_core.title_matches AS of_title
    ON of_title.level = named.level AND of_title.name_id = title_name_id
LEFT JOIN tastedb_core.title_matches AS of_album
    ON of_album.level = 'album' AND of_album.name_id = album_name_id;
