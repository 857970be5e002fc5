-- Gives the accepted users and music their keys, adding those that the warehouse lacks.
INSERT INTO tastedb_raw.users
SELECT (SELECT last_user_key FROM tastedb_raw.meta) + row_number() OVER (), user_id
FROM (
    SELECT DISTINCT user_id FROM accepted_users ANTI JOIN tastedb_raw.users USING (user_id)
    WHERE user_id IS NOT NULL
);

CREATE TEMP TABLE user_keys AS
SELECT user_ref, user_key FROM accepted_users JOIN tastedb_raw.users USING (user_id);

CREATE TEMP MACRO signed(relation) AS TABLE
SELECT *, concat(
    artist_id, chr(0), artist, chr(0), album_id, chr(0), album, chr(0), album_artist, chr(0),
    song_id, chr(0), song, chr(0), item_id, chr(0), item, chr(0), genre
) AS signature
FROM query_table(relation);

CREATE TEMP TABLE mention_refs AS
WITH numbered AS (
    SELECT signature, min(music_ref) AS first_ref
    FROM signed('accepted_music')
    WHERE kind <> 'users'
    GROUP BY signature
),
keyed AS (
    SELECT
        signature,
        first_ref,
        mention_key IS NULL AS is_new,
        coalesce(
            mention_key,
            (SELECT last_mention_key FROM tastedb_raw.meta)
                + sum((mention_key IS NULL)::INTEGER) OVER (ROWS UNBOUNDED PRECEDING)
        )::INTEGER AS mention_key
    FROM numbered
    LEFT JOIN signed('tastedb_raw.mentions') USING (signature)
)
SELECT music_ref, file_id, kind, level, mention_key, is_new AND music_ref = first_ref AS is_new
FROM signed('accepted_music')
JOIN keyed USING (signature)
WHERE kind <> 'users';

INSERT INTO tastedb_raw.mentions BY NAME
SELECT mention_key, clean_music.* EXCLUDE (music_ref, file_id, row_count, first_row, kind, had_placeholder, reason)
FROM clean_music
JOIN mention_refs USING (music_ref)
WHERE is_new;

DROP TABLE clean_music;

-- Which item a mention is about, as far as it tells by itself. The models go further, with
-- aliases and with names that join ids.
CREATE TEMP VIEW subjects AS
SELECT mention_key, level, md5_number_lower(level || CASE level
    WHEN 'artist' THEN coalesce(artist_id, 'name:' || artist_folded)
    WHEN 'item' THEN coalesce(item_id, 'name:' || item_folded)
    WHEN 'song' THEN coalesce(song_id, concat(coalesce(artist_folded, artist_id), chr(0), song_folded))
    ELSE coalesce(album_id, concat(coalesce(album_artist_folded, artist_folded, artist_id), chr(0), album_folded))
END) AS item_key
FROM tastedb_raw.mentions;
