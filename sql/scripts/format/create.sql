-- Format version 2 of tastedb_raw: the only data that cannot be rebuilt.
-- A load stores what it brought even where an earlier load brought the same, so undoing one
-- is a delete. The models in sql/core/facts decide what is one item and one play.
-- `ended_by` is a later load that found the row gone from its source, or read its file better.
-- Such a row counts for nothing until that load is undone.
CREATE SCHEMA tastedb_raw;

-- The counters hold the last number given out, so that no key is used twice.
CREATE TABLE tastedb_raw.meta AS
SELECT
    2::INTEGER AS format_version,
    0::BIGINT AS facts_version,
    0::INTEGER AS last_load_id,
    0::INTEGER AS last_file_id,
    0::INTEGER AS last_user_key,
    0::INTEGER AS last_mention_key,
    0::BIGINT AS last_play_id,
    uuid()::VARCHAR AS salt;

CREATE TABLE tastedb_raw.settings (key VARCHAR, value VARCHAR);

-- The digests recognise a repeated load: before reading it, and after. A pull names its source, the
-- cursor that it reached, and the load whose cursor it started from.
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
    content_digest VARCHAR,
    reader_version INTEGER,
    source_name VARCHAR,
    cursor VARCHAR,
    earlier_pulls INTEGER
);

-- Each file, sheet or list that a load read. `path` is the file on disk.
CREATE TABLE tastedb_raw.files (
    file_id INTEGER, load_id INTEGER, source VARCHAR, format VARCHAR, kind VARCHAR, rows_read BIGINT,
    path VARCHAR
);

-- How many rows of a file were set aside, and why.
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

-- One row per load, user and mention. `last_liked_at` is null unless the load had it several times.
CREATE TABLE tastedb_raw.likes (
    load_id INTEGER, user_key INTEGER, mention_key INTEGER, liked_at TIMESTAMP, weight DOUBLE,
    last_liked_at TIMESTAMP, ended_by INTEGER
);

-- A load that is the full list of a user's likes at a level.
CREATE TABLE tastedb_raw.replacements (load_id INTEGER, user_key INTEGER, level VARCHAR, ended_by INTEGER);

-- `started_at` is in UTC. A date that cannot be believed is in `implausible_at` instead, where it
-- only tells plays apart. `weight` is null unless the file has counts.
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
    is_private BOOLEAN,
    implausible_at TIMESTAMP,
    weight BIGINT,
    ended_by INTEGER
);

-- The rows of tables of items: how many give the mention's genre, and the place of the first.
CREATE TABLE tastedb_raw.descriptions (
    load_id INTEGER, mention_key INTEGER, votes DOUBLE, first_row BIGINT, ended_by INTEGER
);

-- The rows of tables of users, and the zones named beside likes or plays.
CREATE TABLE tastedb_raw.zones (load_id INTEGER, user_key INTEGER, timezone VARCHAR, ended_by INTEGER);

-- The rows that say no in a `liked` column.
CREATE TABLE tastedb_raw.unlikes (
    load_id INTEGER, user_key INTEGER, mention_key INTEGER, unliked_at TIMESTAMP, ended_by INTEGER
);

-- A hash of each podcast episode or audiobook chapter that a file marks as such, since another
-- file may list it as a song.
CREATE TABLE tastedb_raw.episodes (load_id INTEGER, user_key INTEGER, title_hash UHUGEINT, ended_by INTEGER);

CREATE TABLE tastedb_raw.attributes (
    load_id INTEGER, user_key INTEGER, attribute VARCHAR, value VARCHAR, ended_by INTEGER
);

-- The user's own scopes, models and sources. `options` is JSON.
CREATE TABLE tastedb_raw.definitions (
    kind VARCHAR, name VARCHAR, query VARCHAR, options VARCHAR, defined_at TIMESTAMP
);

-- The headline figures of each refresh.
CREATE TABLE tastedb_raw.history (
    run_id INTEGER, refreshed_at TIMESTAMP, scope VARCHAR, metric VARCHAR, value DOUBLE, settings VARCHAR
);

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
