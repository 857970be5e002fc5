-- Decides what each spelled piece of music stands for, and which rows are set aside.
-- Lists the time zones that the accepted users are given.
-- inputs: staged_files, clean_users, spelled_music, staged_rows
-- results: described_music, clean_music, refused, accepted_users, accepted_music, staged_episodes
-- results: zone_names, is_placeholder, is_no_album, is_no_genre
CREATE TEMP MACRO is_placeholder(artist) AS
    coalesce(lower(artist) IN ('unknown artist', '[unknown]', '<unknown>', '<untagged>'), false);

CREATE TEMP MACRO is_no_album(album) AS
    lower(album) IN ('unknown album', '[unknown album]', '[unknown]', '<unknown>', '<untagged>');

CREATE TEMP MACRO is_no_genre(genre) AS
    lower(genre) IN ('unknown', 'unknown genre', '[unknown]', '<unknown>', '(no genres listed)');

CREATE TEMP VIEW described_music AS
WITH known AS (
    SELECT
        spelled_music.* REPLACE (
            if(is_placeholder(artist) AND artist_id IS NULL, NULL, artist) AS artist,
            if(is_placeholder(album_artist), NULL, album_artist) AS album_artist,
            if(is_no_album(album), NULL, album) AS album,
            if(is_no_genre(genre), NULL, genre) AS genre
        ),
        is_placeholder(artist) AS had_placeholder,
        staged_files.* EXCLUDE (file_id)
    FROM spelled_music
    JOIN staged_files USING (file_id)
),
-- What is played is a song, whatever its column is called.
placed AS (
    SELECT * REPLACE (
        if(kind = 'listens', coalesce(song_id, item_id), song_id) AS song_id,
        if(kind = 'listens', coalesce(song, item), song) AS song,
        if(kind = 'listens', NULL, item_id) AS item_id,
        if(kind = 'listens', NULL, item) AS item,
        if(lower(album_artist) = lower(artist) OR coalesce(album, album_id) IS NULL, NULL, album_artist)
            AS album_artist
    )
    FROM known
)
SELECT *, CASE
    WHEN song_id IS NOT NULL OR song IS NOT NULL THEN 'song'
    WHEN item_id IS NOT NULL OR item IS NOT NULL THEN 'item'
    WHEN album_id IS NOT NULL OR album IS NOT NULL THEN 'album'
    WHEN artist_id IS NOT NULL OR artist IS NOT NULL THEN 'artist'
END AS level
FROM placed;

CREATE TEMP TABLE clean_music AS
SELECT
    music_ref,
    file_id,
    row_count,
    first_row,
    votes,
    kind::ENUM('likes', 'listens', 'items', 'users') AS kind,
    level::ENUM $levels AS level,
    md5_number(concat(
        artist_id, chr(0), artist, chr(0), album_id, chr(0), album, chr(0), album_artist, chr(0),
        song_id, chr(0), song, chr(0), item_id, chr(0), item, chr(0), genre
    )) AS signature,
    CASE
        WHEN set_aside IS NOT NULL OR kind = 'users' THEN set_aside
        WHEN level IS NULL THEN if(had_placeholder, 'placeholder artist', 'names no music')
        WHEN level IN ('artist', 'album') AND finest_level IN ('song', 'item')
            AND (kind = 'listens' OR format <> 'table') THEN 'no title'
        WHEN has_artists AND coalesce(artist_id, artist) IS NULL AND (
            level = 'song' AND song_id IS NULL
            OR level = 'album' AND coalesce(album_id, album_artist) IS NULL
        ) THEN if(had_placeholder, 'placeholder artist', 'no artist')
    END AS reason
FROM described_music;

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
WHERE row_count > coalesce(lost, 0) AND kind <> 'users';

CREATE TEMP TABLE staged_episodes AS
SELECT DISTINCT user_id, md5_number(lower(artist || chr(0) || song)) AS title_hash
FROM (SELECT user_ref, music_ref FROM refused WHERE reason IN ('podcast', 'audiobook'))
JOIN spelled_music USING (music_ref)
JOIN clean_users USING (user_ref)
WHERE title_hash IS NOT NULL;

CREATE TEMP TABLE zone_names (timezone VARCHAR, zone VARCHAR);

SELECT timezone, min(source), bool_or(staged_files.kind = 'users')
FROM accepted_users
JOIN staged_files USING (file_id)
WHERE timezone IS NOT NULL
GROUP BY timezone
ORDER BY 3 DESC, timezone;
