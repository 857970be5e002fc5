-- Gives whether any file marks podcasts, and whether plays come in several formats.
-- results: duplicates, slot_of
CREATE OR REPLACE TEMP TABLE duplicates (user_key INTEGER, play_id BIGINT, mention_key INTEGER);

-- A user and the second of a start, as one number to sort by. Undated plays all have second 0.
CREATE OR REPLACE TEMP MACRO slot_of(user_key, started_at) AS
    user_key::BIGINT << 32 | coalesce(epoch_us(started_at) // 1_000_000, 0);

SELECT EXISTS (FROM tastedb_raw.episodes), min(format) < max(format) FROM tastedb_raw.files WHERE kind = 'listens';
