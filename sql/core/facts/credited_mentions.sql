-- One row per mention, with its artists' ids after aliases, and how the ids of its titles begin.
-- Folded text has no capitals and no full-width bar, so `ID 9` and ｜ cannot clash with a name.
-- as: view
WITH apart AS (
    SELECT artist AS spelling, artist_id AS id FROM tastedb_raw.aliases WHERE target_id IS NULL
),
credited AS (
    SELECT
        mentions.*,
        artist_id AS own_artist_id,
        coalesce(artist_id, song_by.id, 'name:' || artist_folded) AS credit,
        coalesce(album_by.id, 'name:' || album_artist_folded) AS album_credit,
        hash(song_by.id IS NULL, 1, album_by.id IS NULL) AS apart_digest
    FROM tastedb_core.mentions AS mentions
    LEFT JOIN apart AS song_by ON song_by.spelling = artist
    LEFT JOIN apart AS album_by ON album_by.spelling = album_artist
)
SELECT
    credited.* REPLACE (coalesce(song_by.id, credited.credit) AS artist_id),
    coalesce(album_by.id, album_credit) AS album_artist_id,
    coalesce(song_by.is_merged, false) AS is_artist_merged,
    coalesce(album_by.is_merged, false) AS is_album_artist_merged,
    replace(coalesce(
        song_by.stem,
        if(starts_with(credited.credit, 'name:'), substr(credited.credit, 6), 'ID ' || credited.credit)
    ), '|', '｜') || '|' AS song_prefix,
    coalesce(replace(coalesce(album_by.stem, substr(album_credit, 6)), '|', '｜') || '|', song_prefix)
        AS album_prefix,
    hash(song_by.digest, hash(album_by.digest, apart_digest)) AS credit_digest
FROM credited
LEFT JOIN tastedb_core.artist_credits AS song_by ON song_by.credit = credited.credit
LEFT JOIN tastedb_core.artist_credits AS album_by ON album_by.credit = album_credit
