-- What a load has read, before any of it is stored. Text is cleaned once per distinct value:
-- a row is two numbers, for its user and its music as one file spelled them.
-- results: staged_files, user_values, music_values, row_values, spelled_users, spelled_music
-- results: staged_rows, decompositions, trimmed, first_tag, believable
CREATE TEMP TABLE staged_files (
    file_id INTEGER,
    source VARCHAR,
    format VARCHAR,
    kind VARCHAR,
    rows_read BIGINT,
    path VARCHAR,
    is_rating BOOLEAN,
    has_artists BOOLEAN,
    finest_level VARCHAR,
    given_user VARCHAR
);

-- A column of nulls takes as much memory as any, so these tables get theirs as files bring them.
-- The views supply the rest.
CREATE TEMP TABLE user_values (user_ref INTEGER, file_id INTEGER, row_count BIGINT, first_row BIGINT);
CREATE TEMP TABLE music_values (music_ref INTEGER, file_id INTEGER, row_count BIGINT, first_row BIGINT);
CREATE TEMP TABLE row_values (user_ref INTEGER, music_ref INTEGER);

CREATE TEMP VIEW spelled_users AS
FROM user_values
UNION ALL BY NAME
SELECT
    NULL::VARCHAR AS user_id, NULL::VARCHAR AS timezone,
    NULL::STRUCT(attribute VARCHAR, value VARCHAR)[] AS attributes
WHERE false;

CREATE TEMP VIEW spelled_music AS
FROM music_values
UNION ALL BY NAME
SELECT
    NULL::VARCHAR AS artist_id, NULL::VARCHAR AS artist,
    NULL::VARCHAR AS album_id, NULL::VARCHAR AS album, NULL::VARCHAR AS album_artist,
    NULL::VARCHAR AS song_id, NULL::VARCHAR AS song,
    NULL::VARCHAR AS item_id, NULL::VARCHAR AS item,
    NULL::VARCHAR AS genre, NULL::VARCHAR AS set_aside, NULL::DOUBLE AS votes
WHERE false;

CREATE TEMP VIEW staged_rows AS
SELECT rowid AS place, * FROM row_values
UNION ALL BY NAME
SELECT
    NULL::TIMESTAMP AS time, NULL::BOOLEAN AS has_time_of_day, NULL::BIGINT AS ms_played,
    NULL::BOOLEAN AS is_skipped, NULL::BOOLEAN AS is_private, NULL::DOUBLE AS weight,
    NULL::BOOLEAN AS is_liked, NULL::BIGINT AS row_number, NULL::TIMESTAMP AS former_time
WHERE false;

CREATE TEMP TABLE decompositions (text VARCHAR, result VARCHAR);

-- Most text starts and ends with a visible ASCII character, and needs no pattern.
CREATE TEMP MACRO trimmed(text) AS CASE
    WHEN text IS NULL OR unicode(text) BETWEEN 33 AND 126 AND unicode(text[-1]) BETWEEN 33 AND 126
    THEN text
    ELSE nullif(regexp_replace(text, '^[\s\pZ\x{FEFF}\x00]+|[\s\pZ\x{FEFF}\x00]+$', '', 'g'), '')
END;

-- The first of a list of tags: rock, pop or rock; pop or rock|pop or ['rock', 'pop'].
CREATE TEMP MACRO first_tag(tags) AS CASE
    WHEN NOT regexp_matches(tags, '[,;|\[]') THEN trimmed(tags)
    WHEN regexp_matches(tags, '^\s*\[.*\]\s*$')
    THEN trimmed(regexp_replace(tags, '^\s*\[\s*(?:"([^"]*)"|''([^'']*)''|([^,\]]*)).*', '\1\2\3'))
    ELSE trimmed(regexp_extract(tags, '[^,;|\s][^,;|]*'))
END;

CREATE TEMP MACRO believable(moment) AS CASE
    WHEN moment BETWEEN TIMESTAMP '1990-01-01' AND $loaded_at::TIMESTAMP + INTERVAL 1 DAY
    THEN moment
END;
