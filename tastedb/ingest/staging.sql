-- What a load has read, before any of it is stored. Text is cleaned once per distinct value:
-- a row is two numbers, for its user and its music as one file spelled them.
CREATE TEMP TABLE staged_files (
    file_id INTEGER,
    source VARCHAR,
    format VARCHAR,
    kind VARCHAR,
    rows_read BIGINT,
    has_artists BOOLEAN,
    has_songs BOOLEAN,
    given_user VARCHAR
);

CREATE TEMP TABLE spelled_users (
    user_ref INTEGER, file_id INTEGER, row_count BIGINT, first_row BIGINT, user_id VARCHAR, timezone VARCHAR
);

CREATE TEMP TABLE spelled_music (
    music_ref INTEGER,
    file_id INTEGER,
    row_count BIGINT,
    first_row BIGINT,
    artist_id VARCHAR,
    artist VARCHAR,
    album_id VARCHAR,
    album VARCHAR,
    album_artist VARCHAR,
    song_id VARCHAR,
    song VARCHAR,
    item_id VARCHAR,
    item VARCHAR,
    genre VARCHAR,
    set_aside VARCHAR
);

CREATE TEMP TABLE staged_rows (
    user_ref INTEGER,
    music_ref INTEGER,
    time TIMESTAMP,
    has_time_of_day BOOLEAN,
    ms_played BIGINT,
    is_skipped BOOLEAN,
    is_private BOOLEAN
);

-- Most text starts and ends with a visible ASCII character, and needs no pattern.
CREATE TEMP MACRO trimmed(text) AS CASE
    WHEN text IS NULL OR unicode(text) BETWEEN 33 AND 126 AND unicode(right(text, 1)) BETWEEN 33 AND 126
    THEN text
    ELSE nullif(regexp_replace(text, '^[\s\pZ\x{FEFF}]+|[\s\pZ\x{FEFF}]+$', '', 'g'), '')
END;

CREATE TEMP MACRO is_ascii(text) AS strlen(text) = length(text);

CREATE TEMP MACRO believable(moment) AS CASE
    WHEN moment BETWEEN TIMESTAMP '1990-01-01' AND getvariable('loaded_at')::TIMESTAMP + INTERVAL 1 DAY
    THEN moment
END;
