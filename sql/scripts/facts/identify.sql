-- Finds the ids of all that the mentions from `first_key` to `last_key` name.
CREATE OR REPLACE TEMP VIEW pending AS
SELECT *, coalesce(artist_id, 'name:' || artist) AS credit, 'name:' || album_artist AS album_credit
FROM tastedb_raw.mentions
WHERE mention_key BETWEEN getvariable('first_key') AND getvariable('last_key');

-- Each way of crediting an artist, with the artist's id after aliases. `stem` stands for the artist
-- in the ids of songs and albums. Folded text has no capitals, so the forms with AS and ID can be
-- nobody's name.
CREATE OR REPLACE TEMP TABLE credits AS
WITH spelled AS (
    SELECT credit, min(name_id) AS name_id
    FROM (
        SELECT credit, if(artist_id IS NULL, 'name:' || artist_folded, NULL) AS name_id FROM pending
        UNION ALL
        SELECT album_credit, 'name:' || album_artist_folded FROM pending
        UNION ALL
        SELECT credit, if(starts_with(credit, 'name:'), 'name:' || artist_folded, NULL)
        FROM tastedb_core.namesakes
    )
    WHERE credit IS NOT NULL
    GROUP BY credit
),
apart AS (
    SELECT 'name:' || artist AS credit, artist_id FROM tastedb_raw.aliases WHERE target_id IS NULL
),
identified AS (
    SELECT credit, coalesce(apart.artist_id, own_id, name_id, credit) AS item_id
    FROM spelled
    LEFT JOIN apart USING (credit)
    LEFT JOIN tastedb_core.artist_bearers USING (name_id)
),
merged AS (
    SELECT credit, coalesce(target_id, item_id) AS id, id <> item_id AS is_merged
    FROM identified
    LEFT JOIN tastedb_core.artist_merges USING (item_id)
),
borne AS (
    SELECT own_id AS id, min(name_id) AS name_id FROM tastedb_core.artist_bearers GROUP BY own_id
)
SELECT *, coalesce(substr(if(starts_with(id, 'name:'), id, name_id), 6), 'ID ' || id) AS stem
FROM merged
LEFT JOIN borne USING (id);

-- NFKC leaves no full-width bar in a name, so that one can stand for a bar in an artist's.
CREATE OR REPLACE TEMP MACRO id_of_title(stem, folded) AS
    concat('name:', replace(stem, '|', '｜') || '|') || folded;

-- DuckDB's own hash of text collides for names that differ only in every eighth byte.
CREATE OR REPLACE TEMP MACRO spelling_of(name) AS
    CASE WHEN name IS NOT NULL THEN hash(md5_number(name)) END;

CREATE OR REPLACE TEMP TABLE identities AS
WITH bearers AS (
    SELECT level, name_id, min(own_id) AS own_id
    FROM (
        SELECT level, own_id, unnest([
            id_of_title(stem, folded), id_of_title(coalesce(artist_folded, stem), folded)
        ]) AS name_id
        FROM tastedb_core.namesakes
        LEFT JOIN credits USING (credit)
    )
    GROUP BY level, name_id
    HAVING min(own_id) = max(own_id)
),
-- The title is the song, or an item of another kind.
named AS (
    SELECT
        pending.* REPLACE (song_by.id AS artist_id),
        album_by.id AS album_artist_id,
        song_by.is_merged AS is_artist_merged,
        album_by.is_merged AS is_album_artist_merged,
        if(level = 'song', song_id, item_id) AS title_id,
        if(level = 'song', song, item) AS title,
        CASE WHEN title_id IS NULL THEN
            if(level = 'song', id_of_title(song_by.stem, song_folded), 'name:' || item_folded)
        END AS title_name_id,
        CASE WHEN album_id IS NULL THEN id_of_title(coalesce(album_by.stem, song_by.stem), album_folded)
        END AS album_name_id
    FROM pending
    LEFT JOIN credits AS song_by USING (credit)
    LEFT JOIN credits AS album_by ON album_by.credit = album_credit
)
SELECT
    mention_key,
    named.level::ENUM('artist', 'album', 'song', 'item') AS level,
    coalesce(title_id, of_title.own_id, title_name_id) AS title_id,
    coalesce(album_id, of_album.own_id, album_name_id) AS album_id,
    artist_id,
    album_artist_id,
    genre_folded AS genre_id,
    spelling_of(title) AS title_spelling,
    spelling_of(album) AS album_spelling,
    spelling_of(artist) AS artist_spelling,
    spelling_of(album_artist) AS album_artist_spelling,
    spelling_of(genre) AS genre_spelling,
    is_artist_merged,
    is_album_artist_merged
FROM named
LEFT JOIN bearers AS of_title ON of_title.level = named.level AND of_title.name_id = title_name_id
LEFT JOIN bearers AS of_album ON of_album.level = 'album' AND of_album.name_id = album_name_id;
