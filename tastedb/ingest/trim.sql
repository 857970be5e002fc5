-- Trims what was spelled, and lists the names that lower() cannot fold.
CREATE TEMP TABLE trimmed_music AS
WITH plain AS (
    SELECT
        music_ref,
        file_id,
        row_count,
        first_row,
        set_aside,
        trimmed(artist_id) AS artist_id,
        trimmed(artist) AS artist,
        trimmed(album_id) AS album_id,
        trimmed(album) AS album,
        trimmed(album_artist) AS album_artist,
        trimmed(song_id) AS song_id,
        trimmed(song) AS song,
        trimmed(item_id) AS item_id,
        trimmed(item) AS item,
        genre
    FROM spelled_music
),
-- The first of a list of tags: rock, pop or rock; pop or rock|pop or ['rock', 'pop'].
first_tags AS (
    SELECT genre, trimmed(CASE
        WHEN regexp_matches(genre, '^\s*\[.*\]\s*$')
        THEN regexp_replace(genre, '^\s*\[\s*(?:"([^"]*)"|''([^'']*)''|([^,\]]*)).*', '\1\2\3')
        ELSE regexp_extract(genre, '[^,;|\s][^,;|]*')
    END) AS tag
    FROM (SELECT DISTINCT genre FROM spelled_music WHERE genre IS NOT NULL)
)
SELECT plain.* REPLACE (tag AS genre) FROM plain LEFT JOIN first_tags USING (genre);

DROP TABLE spelled_music;

CREATE TEMP TABLE foldings (spelling VARCHAR, folding VARCHAR);

SELECT DISTINCT spelling
FROM (UNPIVOT trimmed_music ON artist, album, album_artist, song, item, genre INTO NAME field VALUE spelling)
WHERE NOT is_ascii(spelling);
