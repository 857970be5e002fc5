-- Format version 1 of tastedb_raw: the only data that cannot be rebuilt.
-- A load stores what it brought even where an earlier load brought the same, so undoing one
-- is a delete. The models in sql/core/facts decide what is one item and one play.
CREATE SCHEMA tastedb_raw;

-- The counters hold the last number given out, so that no key is used twice.
CREATE TABLE tastedb_raw.meta AS
SELECT
    1::INTEGER AS format_version,
    0::BIGINT AS facts_version,
    0::INTEGER AS last_load_id,
    0::INTEGER AS last_file_id,
    0::INTEGER AS last_user_key,
    0::INTEGER AS last_mention_key,
    0::BIGINT AS last_play_id,
    uuid()::VARCHAR AS salt;

CREATE TABLE tastedb_raw.settings (key VARCHAR, value VARCHAR);

-- The digests recognise a repeated load: before reading it, and after.
CREATE TABLE tastedb_raw.loads (
    load_id INTEGER,
    loaded_at TIMESTAMP,
    source VARCHAR,
    rows_read BIGINT,
    rows_kept BIGINT,
    rows_duplicate BIGINT,
    rows_set_aside BIGINT,
    is_replacing BOOLEAN,
    source_digest VARCHAR,
    content_digest VARCHAR
);

-- Each file, sheet or list that a load read.
CREATE TABLE tastedb_raw.files (
    file_id INTEGER, load_id INTEGER, source VARCHAR, format VARCHAR, kind VARCHAR, rows_read BIGINT
);

-- Counts only: nothing of a row that is set aside is stored.
CREATE TABLE tastedb_raw.set_aside (
    load_id INTEGER, file_id INTEGER, reason VARCHAR, row_count BIGINT, first_row BIGINT
);

CREATE TABLE tastedb_raw.users (user_key INTEGER, user_id VARCHAR);

-- Each distinct way in which a row has described music, trimmed but as spelled.
-- `signature` is a digest of the description, and `level` the finest one that it names.
CREATE TABLE tastedb_raw.mentions (
    mention_key INTEGER,
    signature UHUGEINT,
    level VARCHAR,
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
    artist_folded VARCHAR,
    album_folded VARCHAR,
    album_artist_folded VARCHAR,
    song_folded VARCHAR,
    item_folded VARCHAR,
    genre_folded VARCHAR
);

-- One row per load, user and mention.
CREATE TABLE tastedb_raw.likes (
    load_id INTEGER, user_key INTEGER, mention_key INTEGER, liked_at TIMESTAMP
);

-- A load that is the full list of a user's likes at a level.
CREATE TABLE tastedb_raw.replacements (load_id INTEGER, user_key INTEGER, level VARCHAR);

-- `started_at` is in UTC, and null without a believable date.
CREATE TABLE tastedb_raw.plays (
    load_id INTEGER,
    file_id INTEGER,
    play_id BIGINT,
    user_key INTEGER,
    mention_key INTEGER,
    started_at TIMESTAMP,
    has_time_of_day BOOLEAN,
    ms_played BIGINT,
    is_skipped BOOLEAN,
    is_private BOOLEAN
);

-- The rows of tables of items.
CREATE TABLE tastedb_raw.descriptions (load_id INTEGER, mention_key INTEGER);

-- The rows of tables of users, and the zones named beside likes or plays.
CREATE TABLE tastedb_raw.zones (load_id INTEGER, user_key INTEGER, timezone VARCHAR);

-- Both ids are an artist's own id, or `name:` and a folded name. Without a target, `artist`
-- is an exact spelling that stands for an artist of its own.
CREATE TABLE tastedb_raw.aliases (
    artist VARCHAR, artist_id VARCHAR, target VARCHAR, target_id VARCHAR
);

-- `item_id` is as in aliases, but holds the title alone; `artist` narrows a title down.
CREATE TABLE tastedb_raw.exclusions (
    level VARCHAR, name VARCHAR, item_id VARCHAR, artist VARCHAR, artist_folded VARCHAR
);

-- sha256(salt || user_id) of each user whom no load may bring back.
CREATE TABLE tastedb_raw.forgotten (user_hash VARCHAR);
