-- A small warehouse of format version 2. Never change it: a new format gets a script of its own.
CREATE SCHEMA tastedb_raw;

CREATE TABLE tastedb_raw.aliases(artist VARCHAR, artist_id VARCHAR, "target" VARCHAR, target_id
    VARCHAR);
INSERT INTO tastedb_raw.aliases VALUES
    ('Bjork Gudmundsdottir', 'name:bjork gudmundsdottir', 'Björk', 'name:björk');

CREATE TABLE tastedb_raw.attributes(load_id INTEGER, user_key INTEGER, "attribute" VARCHAR, "value"
    VARCHAR, ended_by INTEGER);
INSERT INTO tastedb_raw.attributes VALUES
    (4, 1, 'country', 'Japan', NULL);

CREATE TABLE tastedb_raw.definitions(kind VARCHAR, "name" VARCHAR, query VARCHAR, "options" VARCHAR,
    defined_at TIMESTAMP);

CREATE TABLE tastedb_raw.descriptions(load_id INTEGER, mention_key INTEGER, votes DOUBLE, first_row
    BIGINT, ended_by INTEGER);
INSERT INTO tastedb_raw.descriptions VALUES
    (3, 8, 1.0, NULL, NULL);

CREATE TABLE tastedb_raw.episodes(load_id INTEGER, user_key INTEGER, title_hash UHUGEINT, ended_by
    INTEGER);

CREATE TABLE tastedb_raw.exclusions("level" VARCHAR, "name" VARCHAR, item_id VARCHAR, artist
    VARCHAR, artist_folded VARCHAR);
INSERT INTO tastedb_raw.exclusions VALUES
    ('artist', 'Rain Sounds', 'name:rain sounds', NULL, NULL);

CREATE TABLE tastedb_raw.files(file_id INTEGER, load_id INTEGER, "source" VARCHAR, format VARCHAR,
    kind VARCHAR, rows_read BIGINT, path VARCHAR);
INSERT INTO tastedb_raw.files VALUES
    (1, 1, 'likes.csv', 'table', 'likes', 7, NULL),
    (2, 2, 'plays.csv', 'table', 'listens', 2, NULL),
    (3, 3, 'genres.csv', 'table', 'items', 1, NULL),
    (4, 4, 'users.csv', 'table', 'users', 1, NULL);

CREATE TABLE tastedb_raw.forgotten(user_hash VARCHAR);
INSERT INTO tastedb_raw.forgotten VALUES
    ('bbb10ccd20e084a5728f887c3f0816ef8b2a1e305cc8debe97ed2e2c57d3111e');

CREATE TABLE tastedb_raw.history(run_id INTEGER, refreshed_at TIMESTAMP, "scope" VARCHAR, metric
    VARCHAR, "value" DOUBLE, settings VARCHAR);

CREATE TABLE tastedb_raw.likes(load_id INTEGER, user_key INTEGER, mention_key INTEGER, liked_at
    TIMESTAMP, weight DOUBLE, last_liked_at TIMESTAMP, ended_by INTEGER);
INSERT INTO tastedb_raw.likes VALUES
    (1, 1, 2, NULL, 3.0, NULL, NULL),
    (1, 1, 3, NULL, NULL, NULL, NULL),
    (1, 2, 1, NULL, NULL, NULL, NULL),
    (1, 2, 2, NULL, 3.0, NULL, NULL),
    (1, 2, 4, NULL, NULL, NULL, NULL),
    (1, 2, 5, NULL, NULL, NULL, NULL);

CREATE TABLE tastedb_raw.loads(load_id INTEGER, loaded_at TIMESTAMP, "source" VARCHAR, rows_read
    BIGINT, rows_kept BIGINT, rows_duplicate BIGINT, rows_set_aside BIGINT, is_replacing BOOLEAN,
    source_digest VARCHAR, content_digest VARCHAR, reader_version INTEGER, source_name VARCHAR,
    "cursor" VARCHAR, earlier_pulls INTEGER);
INSERT INTO tastedb_raw.loads VALUES
    (1, '2027-01-03 02:05:19.833031', 'likes.csv', 7, 6, 0, 1, true, '17786b860d5c710e938d009f5bd635e82cd2ec4bed24058f888608472ddf4b76', 'true:87342087412549523416', 2, NULL, NULL, NULL),
    (2, '2027-01-03 02:05:21.995257', 'plays.csv', 2, 2, 0, 0, false, 'fd1ff22c79f7968c2c7e57b7acd5344b58917aba1349b3fe4e2fc7aa499eccdb', 'false:45401357269725450333', 2, NULL, NULL, NULL),
    (3, '2027-01-03 02:05:23.765544', 'genres.csv', 1, 1, 0, 0, false, '540c7033481a31a8a011b96d36bf1e3cc4e3ed2dacc6cc95d375d7cf45e5f0f6', 'false:19228093861445281479', 2, NULL, NULL, NULL),
    (4, '2027-01-03 02:05:25.213300', 'users.csv', 1, 1, 0, 0, false, 'b009536546fd971decd4d5c8f4f6a39bfc466265c4c73cbeeafb4e4fe663a9bc', 'false:24593938974412632120', 2, NULL, NULL, NULL);

CREATE TABLE tastedb_raw.mentions(mention_key INTEGER, signature UHUGEINT, "level" VARCHAR,
    artist_id VARCHAR, artist VARCHAR, album_id VARCHAR, album VARCHAR, album_artist VARCHAR,
    song_id VARCHAR, song VARCHAR, item_id VARCHAR, item VARCHAR, genre VARCHAR, artist_folded
    VARCHAR, album_folded VARCHAR, album_artist_folded VARCHAR, song_folded VARCHAR, item_folded
    VARCHAR, genre_folded VARCHAR);
INSERT INTO tastedb_raw.mentions VALUES
    (1, 232080973207956557879803702724853195649, 'artist', NULL, 'Björk', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'björk', NULL, NULL, NULL, NULL, NULL),
    (2, 251342828229207619026864940251200713602, 'artist', NULL, 'Abba', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'abba', NULL, NULL, NULL, NULL, NULL),
    (3, 268715277872035624532126773168228339291, 'artist', NULL, 'Blur', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'blur', NULL, NULL, NULL, NULL, NULL),
    (4, 110107830100809365907926541543641801188, 'artist', NULL, 'Bjork Gudmundsdottir', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'bjork gudmundsdottir', NULL, NULL, NULL, NULL, NULL),
    (5, 10156730803741841996628963308906532970, 'artist', NULL, 'Rain Sounds', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'rain sounds', NULL, NULL, NULL, NULL, NULL),
    (6, 305085043556206341588294272678739764699, 'song', NULL, 'Abba', NULL, NULL, NULL, NULL, 'SOS', NULL, NULL, NULL, 'abba', NULL, NULL, 'sos', NULL, NULL),
    (7, 163005084412442327022823723387247198142, 'song', NULL, 'Blur', NULL, NULL, NULL, NULL, 'Tender', NULL, NULL, NULL, 'blur', NULL, NULL, 'tender', NULL, NULL),
    (8, 203894681865805008100838015037960085698, 'artist', NULL, 'Abba', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'pop', 'abba', NULL, NULL, NULL, NULL, 'pop');

CREATE TABLE tastedb_raw.meta(format_version INTEGER, facts_version BIGINT, last_load_id INTEGER,
    last_file_id INTEGER, last_user_key INTEGER, last_mention_key INTEGER, last_play_id BIGINT, salt
    VARCHAR);
INSERT INTO tastedb_raw.meta VALUES
    (2, 8, 4, 4, 2, 8, 11, 'cc79a52c-2585-4192-8163-7c178312f6ee');

CREATE TABLE tastedb_raw.plays(load_id INTEGER, file_id INTEGER, play_id BIGINT, user_key INTEGER,
    mention_key INTEGER, started_at TIMESTAMP, has_time_of_day BOOLEAN, ms_played BIGINT, is_skipped
    BOOLEAN, is_private BOOLEAN, implausible_at TIMESTAMP, weight BIGINT, ended_by INTEGER);
INSERT INTO tastedb_raw.plays VALUES
    (2, 2, 8, 1, 6, '2024-01-01 10:00:00', true, 200000, false, false, NULL, NULL, NULL),
    (2, 2, 9, 1, 7, '2024-01-01 11:00:00', true, 5000, false, false, NULL, NULL, NULL);

CREATE TABLE tastedb_raw.replacements(load_id INTEGER, user_key INTEGER, "level" VARCHAR, ended_by
    INTEGER);
INSERT INTO tastedb_raw.replacements VALUES
    (1, 1, 'artist', NULL),
    (1, 2, 'artist', NULL);

CREATE TABLE tastedb_raw.set_aside(load_id INTEGER, file_id INTEGER, reason VARCHAR, row_count
    BIGINT, first_row BIGINT);
INSERT INTO tastedb_raw.set_aside VALUES
    (1, 1, 'no user', 1, 7);

CREATE TABLE tastedb_raw.settings("key" VARCHAR, "value" VARCHAR);
INSERT INTO tastedb_raw.settings VALUES
    ('bins', '2');

CREATE TABLE tastedb_raw.unlikes(load_id INTEGER, user_key INTEGER, mention_key INTEGER, unliked_at
    TIMESTAMP, ended_by INTEGER);

CREATE TABLE tastedb_raw.users(user_key INTEGER, user_id VARCHAR);
INSERT INTO tastedb_raw.users VALUES
    (1, 'ann'),
    (2, 'bob');

CREATE TABLE tastedb_raw.zones(load_id INTEGER, user_key INTEGER, timezone VARCHAR, ended_by
    INTEGER);
INSERT INTO tastedb_raw.zones VALUES
    (4, 1, 'Asia/Tokyo', NULL);
