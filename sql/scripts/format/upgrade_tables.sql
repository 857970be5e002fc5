-- Gives format 1 the tables and columns of format 2, which create.sql describes.
ALTER TABLE tastedb_raw.loads ADD COLUMN reader_version INTEGER;
ALTER TABLE tastedb_raw.loads ADD COLUMN source_name VARCHAR;
ALTER TABLE tastedb_raw.loads ADD COLUMN cursor VARCHAR;
ALTER TABLE tastedb_raw.loads ADD COLUMN earlier_pulls INTEGER;
ALTER TABLE tastedb_raw.files ADD COLUMN path VARCHAR;
ALTER TABLE tastedb_raw.likes ADD COLUMN weight DOUBLE;
ALTER TABLE tastedb_raw.likes ADD COLUMN last_liked_at TIMESTAMP;
ALTER TABLE tastedb_raw.likes ADD COLUMN ended_by INTEGER;
ALTER TABLE tastedb_raw.replacements ADD COLUMN ended_by INTEGER;
ALTER TABLE tastedb_raw.plays ADD COLUMN implausible_at TIMESTAMP;
ALTER TABLE tastedb_raw.plays ADD COLUMN weight BIGINT;
ALTER TABLE tastedb_raw.plays ADD COLUMN ended_by INTEGER;
ALTER TABLE tastedb_raw.descriptions ADD COLUMN votes DOUBLE;
ALTER TABLE tastedb_raw.descriptions ADD COLUMN first_row BIGINT;
ALTER TABLE tastedb_raw.descriptions ADD COLUMN ended_by INTEGER;
ALTER TABLE tastedb_raw.zones ADD COLUMN ended_by INTEGER;

CREATE TABLE tastedb_raw.unlikes (
    load_id INTEGER, user_key INTEGER, mention_key INTEGER, unliked_at TIMESTAMP, ended_by INTEGER
);
CREATE TABLE tastedb_raw.episodes (load_id INTEGER, user_key INTEGER, title_hash UHUGEINT, ended_by INTEGER);
CREATE TABLE tastedb_raw.attributes (
    load_id INTEGER, user_key INTEGER, attribute VARCHAR, value VARCHAR, ended_by INTEGER
);
CREATE TABLE tastedb_raw.definitions (
    kind VARCHAR, name VARCHAR, query VARCHAR, options VARCHAR, defined_at TIMESTAMP
);
CREATE TABLE tastedb_raw.history (
    run_id INTEGER, refreshed_at TIMESTAMP, scope VARCHAR, metric VARCHAR, value DOUBLE, settings VARCHAR
);

UPDATE tastedb_raw.loads SET reader_version = 1;
UPDATE tastedb_raw.descriptions SET votes = 1;
UPDATE tastedb_raw.meta SET format_version = 2, facts_version = facts_version + 1;
