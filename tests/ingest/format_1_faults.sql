-- The raw tables that release 0.1.0 wrote from format_1_inputs.py. Never change them.
CREATE SCHEMA tastedb_raw;
CREATE SCHEMA tastedb_core;

CREATE TABLE tastedb_raw.aliases(artist VARCHAR, artist_id VARCHAR, "target" VARCHAR, target_id
    VARCHAR);
INSERT INTO tastedb_raw.aliases VALUES
    ('Kel‐M', 'name:kel‐m', 'Kel-Marro', 'name:kel-marro');

CREATE TABLE tastedb_raw.descriptions(load_id INTEGER, mention_key INTEGER);

CREATE TABLE tastedb_raw.exclusions("level" VARCHAR, "name" VARCHAR, item_id VARCHAR, artist
    VARCHAR, artist_folded VARCHAR);
INSERT INTO tastedb_raw.exclusions VALUES
    ('artist', '7.0', '7.0', NULL, NULL),
    ('artist', 'Rain’s Sounds', 'name:rain’s sounds', NULL, NULL);

CREATE TABLE tastedb_raw.files(file_id INTEGER, load_id INTEGER, "source" VARCHAR, format VARCHAR,
    kind VARCHAR, rows_read BIGINT);
INSERT INTO tastedb_raw.files VALUES
    (1, 1, 'likes.csv', 'table', 'likes', 4),
    (2, 2, 'spellings.csv', 'table', 'likes', 4),
    (3, 3, 'floats.csv', 'table', 'likes', 4),
    (4, 4, 'whole.csv', 'table', 'likes', 1),
    (5, 5, 'versions.csv', 'table', 'likes', 2),
    (6, 6, 'back.csv', 'table', 'likes', 1),
    (7, 7, 'counts.csv', 'table', 'listens', 1),
    (8, 8, 'old.csv', 'table', 'listens', 2),
    (9, 9, 'history.json', 'spotify_extended', 'listens', 3),
    (10, 10, 'lovedtracks-dee.json', 'lastfm_api', 'listens', 1),
    (11, 11, 'songs.csv', 'table', 'likes', 2),
    (12, 12, 'counts.csv', 'table', 'likes', 1);

CREATE TABLE tastedb_raw.forgotten(user_hash VARCHAR);
INSERT INTO tastedb_raw.forgotten VALUES
    ('283c41ec7470d748959d34f6f7c23172ae490dfed1b13359f4985145939c5c29'),
    ('40482c4bb3f7d6354cd1a6dc1da2c09b79a7fd30997e882050c0572dacdd0420'),
    ('6b3d2428548dfa4cfcf94c86e9fd49aafe232699ac7983a970544fc59f2c72da');

CREATE TABLE tastedb_raw.likes(load_id INTEGER, user_key INTEGER, mention_key INTEGER, liked_at
    TIMESTAMP);
INSERT INTO tastedb_raw.likes VALUES
    (1, 3, 1, NULL),
    (1, 4, 2, NULL),
    (2, 3, 4, NULL),
    (2, 3, 5, NULL),
    (2, 3, 6, NULL),
    (2, 5, 2, NULL),
    (3, 6, 7, NULL),
    (3, 6, 8, NULL),
    (3, 8, 7, NULL),
    (4, 3, 9, NULL),
    (5, 9, 3, NULL),
    (5, 10, 3, NULL),
    (6, 11, 10, NULL),
    (11, 10, 16, NULL),
    (11, 10, 17, NULL),
    (12, 12, 11, NULL);

CREATE TABLE tastedb_raw.loads(load_id INTEGER, loaded_at TIMESTAMP, "source" VARCHAR, rows_read
    BIGINT, rows_kept BIGINT, rows_duplicate BIGINT, rows_set_aside BIGINT, is_replacing BOOLEAN,
    source_digest VARCHAR, content_digest VARCHAR);
INSERT INTO tastedb_raw.loads VALUES
    (1, '2027-01-04 16:18:29.430328', 'likes.csv', 4, 4, 0, 0, false, NULL, NULL),
    (2, '2027-01-04 16:18:30.511953', 'spellings.csv', 4, 4, 0, 0, false, '1a9cb60e388d83152fffa206b660be12da04631125bfa1d9f310df023db17d4e', 'false:54799341019944123193'),
    (3, '2027-01-04 16:18:31.222666', 'floats.csv', 4, 4, 0, 0, false, NULL, NULL),
    (4, '2027-01-04 16:18:31.937139', 'whole.csv', 1, 1, 0, 0, false, '6817e4446677b475dd626855961de775a662b5dd30930fe8a376383e7a602312', 'false:16284134156924660812'),
    (5, '2027-01-04 16:18:32.694159', 'versions.csv', 2, 2, 0, 0, false, '22314ad77eb62756c5fb6dd1cd20e09b8c7d57c39d21919ae32cbad3fc0bc917', 'false:18664706184079650677'),
    (6, '2027-01-04 16:18:38.098172', 'back.csv', 1, 1, 0, 0, false, 'd7d591c8fb30d5102e6742c89dbdca4e907ecd978fb3abb6ad12955d070e1ec9', 'false:28652732259887122923'),
    (7, '2027-01-04 16:18:38.545172', 'counts.csv', 1, 1, 0, 0, false, 'a8c2e7367741ad8864e6d8cb323984435f706e404031eb00c5855292b7451dae', 'false:16686908223360717270'),
    (8, '2027-01-04 16:18:38.967597', 'old.csv', 2, 2, 0, 0, false, '5f1a0ae061dea4baf356c76841e9019a41ae8cfe71c3d90ea275890dc4f1f5c3', 'false:46653991043001211069'),
    (9, '2027-01-04 16:18:39.417254', 'history.json', 3, 2, 1, 0, false, '609e0cf98141e25da9ba8d0937ae7884c71e81d796067d285ad8ce6533e48095', 'false:60853838211913348946'),
    (10, '2027-01-04 16:18:39.872872', 'lovedtracks-dee.json', 1, 1, 0, 0, false, '4a820c83b5033b28a2b92b8603387342d1cbe3c3ac2bf05adb0cdf45621c75dd', 'false:8306759927737655861'),
    (11, '2027-01-04 16:18:40.312068', 'songs.csv', 2, 2, 0, 0, true, '6360be69cfea0746dc4ca105faaf0af68a6f34f97e17002e1a591ba64ad284e3', 'true:48984289595102434841'),
    (12, '2027-01-04 16:18:40.744944', 'counts.csv', 1, 1, 0, 0, false, '81a661ff9a7f35fee0a18afee982126d71e9f0768f36a1d9b4472a78cb5f11de', 'false:15799068615790104714');

CREATE TABLE tastedb_raw.mentions(mention_key INTEGER, signature UHUGEINT, "level" VARCHAR,
    artist_id VARCHAR, artist VARCHAR, album_id VARCHAR, album VARCHAR, album_artist VARCHAR,
    song_id VARCHAR, song VARCHAR, item_id VARCHAR, item VARCHAR, genre VARCHAR, artist_folded
    VARCHAR, album_folded VARCHAR, album_artist_folded VARCHAR, song_folded VARCHAR, item_folded
    VARCHAR, genre_folded VARCHAR);
INSERT INTO tastedb_raw.mentions VALUES
    (1, 295494873528771002164652339190883380252, 'artist', NULL, 'D''Orvane', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'd''orvane', NULL, NULL, NULL, NULL, NULL),
    (2, 253651496400441576765979395132250051042, 'artist', NULL, 'Kel-Marro', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'kel-marro', NULL, NULL, NULL, NULL, NULL),
    (3, 247278264698604992122304043828741058441, 'artist', NULL, 'Moss', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'moss', NULL, NULL, NULL, NULL, NULL),
    (4, 194635378385503447674961094137966184676, 'artist', NULL, 'Rain’s Sounds', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'rain’s sounds', NULL, NULL, NULL, NULL, NULL),
    (5, 89127876477900522021207508660330678267, 'artist', NULL, 'Kel‐M', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'kel‐m', NULL, NULL, NULL, NULL, NULL),
    (6, 336773462466246682108532623484009992920, 'artist', NULL, 'D’Orvane', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'd’orvane', NULL, NULL, NULL, NULL, NULL),
    (7, 26731703453442729484705994276669308985, 'artist', '5.0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (8, 86011845535244476927177658180463596670, 'artist', '7.0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (9, 51069555160939844146900199533094024531, 'artist', '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (10, 91701597703160405346692087793670187509, 'artist', NULL, 'Only Hers', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'only hers', NULL, NULL, NULL, NULL, NULL),
    (11, 244981133641563729000689052963080747823, 'song', NULL, 'Pike', NULL, NULL, NULL, NULL, 'Counted', NULL, NULL, NULL, 'pike', NULL, NULL, 'counted', NULL, NULL),
    (12, 215995380890269723325331876722400482120, 'song', NULL, 'Pike', NULL, NULL, NULL, NULL, 'Early', NULL, NULL, NULL, 'pike', NULL, NULL, 'early', NULL, NULL),
    (13, 117338764111597126588535132604588591493, 'song', NULL, 'Oru', NULL, NULL, NULL, NULL, 'Online', NULL, NULL, NULL, 'oru', NULL, NULL, 'online', NULL, NULL),
    (14, 168198744918883723447696677181574404884, 'song', NULL, 'Oru', NULL, NULL, NULL, NULL, 'Offline', NULL, NULL, NULL, 'oru', NULL, NULL, 'offline', NULL, NULL),
    (15, 321752022087146677194750580050495229055, 'song', NULL, 'Oru', NULL, NULL, NULL, NULL, 'Loved', NULL, NULL, NULL, 'oru', NULL, NULL, 'loved', NULL, NULL),
    (16, 104728620290912405078286628650682995947, 'song', NULL, 'Pike', NULL, NULL, NULL, NULL, 'Orbit', NULL, NULL, NULL, 'pike', NULL, NULL, 'orbit', NULL, NULL),
    (17, 234755928040754186419177116621103984283, 'artist', NULL, 'Pike', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'pike', NULL, NULL, NULL, NULL, NULL);

CREATE TABLE tastedb_raw.meta(format_version INTEGER, facts_version BIGINT, last_load_id INTEGER,
    last_file_id INTEGER, last_user_key INTEGER, last_mention_key INTEGER, last_play_id BIGINT, salt
    VARCHAR);
INSERT INTO tastedb_raw.meta VALUES
    (1, 16, 12, 12, 13, 17, 26, '1f08fb02-88ac-4b0a-bc25-e0fcc778a24d');

CREATE TABLE tastedb_raw.plays(load_id INTEGER, file_id INTEGER, play_id BIGINT, user_key INTEGER,
    mention_key INTEGER, started_at TIMESTAMP, has_time_of_day BOOLEAN, ms_played BIGINT, is_skipped
    BOOLEAN, is_private BOOLEAN);
INSERT INTO tastedb_raw.plays VALUES
    (7, 7, 17, 12, 11, NULL, false, NULL, false, false),
    (8, 8, 18, 12, 12, NULL, false, NULL, false, false),
    (8, 8, 19, 12, 12, NULL, false, NULL, false, false),
    (9, 9, 20, 13, 13, '2024-03-08 12:00:00', true, 200000, false, false),
    (9, 9, 21, 13, 14, '2024-03-08 19:56:40', true, 200000, false, false),
    (9, 9, 22, 13, 14, '2024-03-08 19:56:40', true, 200000, false, false),
    (10, 10, 23, 13, 15, '2024-02-27 02:13:20', true, NULL, false, false);

CREATE TABLE tastedb_raw.replacements(load_id INTEGER, user_key INTEGER, "level" VARCHAR);
INSERT INTO tastedb_raw.replacements VALUES
    (11, 10, 'artist'),
    (11, 10, 'song');

CREATE TABLE tastedb_raw.set_aside(load_id INTEGER, file_id INTEGER, reason VARCHAR, row_count
    BIGINT, first_row BIGINT);

CREATE TABLE tastedb_raw.settings("key" VARCHAR, "value" VARCHAR);

CREATE TABLE tastedb_raw.users(user_key INTEGER, user_id VARCHAR);
INSERT INTO tastedb_raw.users VALUES
    (3, '12'),
    (4, 'José'),
    (5, 'José'),
    (6, '13.0'),
    (8, '12.0'),
    (9, '1.0'),
    (10, '1.5'),
    (11, 'Zoë'),
    (12, 'cy'),
    (13, 'dee');

CREATE TABLE tastedb_raw.zones(load_id INTEGER, user_key INTEGER, timezone VARCHAR);

CREATE TABLE tastedb_core.ledger_builds(step VARCHAR, "scope" VARCHAR, "family" VARCHAR, signature
    VARCHAR, recipe VARCHAR, facts_version BIGINT, note VARCHAR);

CREATE TABLE tastedb_core.ledger_digests(table_name VARCHAR, "scope" VARCHAR, digest VARCHAR);

CREATE TABLE tastedb_core.ledger_families("family" VARCHAR, facts_version BIGINT, refreshed_at
    TIMESTAMP);

CREATE TABLE tastedb_core.ledger_listeners(step VARCHAR, user_key INTEGER, digest VARCHAR);

CREATE TABLE tastedb_core.ledger_runs(run_id INTEGER, step VARCHAR, "scope" VARCHAR, started_at
    TIMESTAMP, "seconds" DOUBLE, outcome VARCHAR, "rows" BIGINT, users BIGINT, note VARCHAR);

CREATE TABLE tastedb_core.ledger_shapes(table_name VARCHAR, shape VARCHAR, is_view BOOLEAN, "family"
    VARCHAR);
