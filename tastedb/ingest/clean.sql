-- Decides what each spelled user and piece of music stands for, or why its rows are set aside.
CREATE TEMP TABLE clean_users AS
WITH named AS (
    SELECT
        spelled_users.* REPLACE (
            trimmed(coalesce(given_user, user_id)) AS user_id, trimmed(timezone) AS timezone
        ),
        kind
    FROM spelled_users
    JOIN staged_files USING (file_id)
)
SELECT
    named.*,
    CASE
        WHEN user_hash IS NOT NULL THEN 'forgotten user'
        WHEN user_id IS NULL AND kind <> 'items' THEN 'no user'
    END AS reason
FROM named
LEFT JOIN tastedb_raw.forgotten ON user_hash = sha256(getvariable('salt') || user_id);

CREATE TEMP MACRO is_placeholder(artist) AS
    coalesce(lower(artist) IN ('unknown artist', '[unknown]', '<unknown>', '<untagged>'), false);

CREATE TEMP TABLE clean_music AS
WITH known AS (
    SELECT
        trimmed_music.* REPLACE (
            if(is_placeholder(artist) AND artist_id IS NULL, NULL, artist) AS artist,
            if(is_placeholder(album_artist) OR coalesce(album, album_id) IS NULL, NULL, album_artist)
                AS album_artist,
            if(lower(album) IN ('unknown album', '[unknown album]', '[unknown]', '<unknown>', '<untagged>'), NULL, album)
                AS album,
            if(lower(genre) IN ('unknown', 'unknown genre', '[unknown]', '<unknown>', '(no genres listed)'), NULL, genre)
                AS genre
        ),
        is_placeholder(artist) AS had_placeholder,
        staged_files.* EXCLUDE (file_id)
    FROM trimmed_music
    JOIN staged_files USING (file_id)
),
-- What is played is a song, whatever its column is called.
placed AS (
    SELECT * REPLACE (
        if(kind = 'listens', coalesce(song_id, item_id), song_id) AS song_id,
        if(kind = 'listens', coalesce(song, item), song) AS song,
        if(kind = 'listens', NULL, item_id) AS item_id,
        if(kind = 'listens', NULL, item) AS item,
        if(lower(album_artist) = lower(artist), NULL, album_artist) AS album_artist
    )
    FROM known
),
levelled AS (
    SELECT *, CASE
        WHEN coalesce(song_id, song) IS NOT NULL THEN 'song'
        WHEN coalesce(item_id, item) IS NOT NULL THEN 'item'
        WHEN coalesce(album_id, album) IS NOT NULL THEN 'album'
        WHEN coalesce(artist_id, artist) IS NOT NULL THEN 'artist'
    END AS level
    FROM placed
)
SELECT
    levelled.* EXCLUDE (source, format, rows_read, has_artists, has_songs, given_user, set_aside),
    coalesce(of_artist.folding, lower(artist)) AS artist_folded,
    coalesce(of_album.folding, lower(album)) AS album_folded,
    coalesce(of_album_artist.folding, lower(album_artist)) AS album_artist_folded,
    coalesce(of_song.folding, lower(song)) AS song_folded,
    coalesce(of_item.folding, lower(item)) AS item_folded,
    coalesce(of_genre.folding, lower(genre)) AS genre_folded,
    CASE
        WHEN set_aside IS NOT NULL OR kind = 'users' THEN set_aside
        WHEN level IS NULL THEN if(had_placeholder, 'placeholder artist', 'names no music')
        WHEN level IN ('artist', 'album') AND has_songs AND (kind = 'listens' OR format <> 'table')
            THEN 'no title'
        WHEN has_artists AND coalesce(artist_id, artist) IS NULL AND (
            level = 'song' AND song_id IS NULL
            OR level = 'album' AND coalesce(album_id, album_artist) IS NULL
        ) THEN if(had_placeholder, 'placeholder artist', 'no artist')
    END AS reason
FROM levelled
LEFT JOIN foldings AS of_artist ON of_artist.spelling = artist
LEFT JOIN foldings AS of_album ON of_album.spelling = album
LEFT JOIN foldings AS of_album_artist ON of_album_artist.spelling = album_artist
LEFT JOIN foldings AS of_song ON of_song.spelling = song
LEFT JOIN foldings AS of_item ON of_item.spelling = item
LEFT JOIN foldings AS of_genre ON of_genre.spelling = genre;

DROP TABLE trimmed_music;

CREATE TEMP TABLE refused AS
WITH refused_rows AS (
    SELECT user_ref, music_ref, file_id, reason, first_row
    FROM staged_rows
    JOIN (FROM clean_users WHERE reason IS NOT NULL) USING (user_ref)
    UNION ALL
    SELECT user_ref, music_ref, file_id, reason, first_row
    FROM staged_rows
    JOIN (FROM clean_music WHERE reason IS NOT NULL) USING (music_ref)
    ANTI JOIN (FROM clean_users WHERE reason IS NOT NULL) USING (user_ref)
)
SELECT *, count(*) AS row_count FROM refused_rows GROUP BY ALL;

-- The users and music that have a row left: only these are ever written to the warehouse.
CREATE TEMP VIEW accepted_users AS
SELECT clean_users.*
FROM clean_users
LEFT JOIN (SELECT user_ref, sum(row_count) AS lost FROM refused GROUP BY ALL) USING (user_ref)
WHERE row_count > coalesce(lost, 0);

CREATE TEMP VIEW accepted_music AS
SELECT clean_music.*
FROM clean_music
LEFT JOIN (SELECT music_ref, sum(row_count) AS lost FROM refused GROUP BY ALL) USING (music_ref)
WHERE row_count > coalesce(lost, 0);

CREATE TEMP TABLE zone_names (timezone VARCHAR, zone VARCHAR);

SELECT timezone, min(source), bool_or(staged_files.kind = 'users')
FROM accepted_users
JOIN staged_files USING (file_id)
WHERE timezone IS NOT NULL
GROUP BY timezone
ORDER BY 3 DESC, timezone;
