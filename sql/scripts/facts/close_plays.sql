-- The seconds in which a user starts a play within 10 s of another; undated plays all have second 0.
-- Sorting finds them faster than grouping. Gives which of the searches for duplicates are needed.
-- results: duplicates, slot_of, close_slots
CREATE OR REPLACE TEMP TABLE duplicates (user_key INTEGER, play_id BIGINT, mention_key INTEGER);

CREATE OR REPLACE TEMP MACRO slot_of(user_key, started_at) AS
    user_key::BIGINT << 32 | coalesce(epoch_us(started_at) // 1_000_000, 0);

CREATE OR REPLACE TEMP TABLE close_slots AS
SELECT DISTINCT unnest([slot, previous]) AS slot
FROM (
    SELECT DISTINCT slot, lag(slot) OVER (ORDER BY slot) AS previous
    FROM (SELECT slot_of(user_key, started_at) AS slot FROM ($plays))
    QUALIFY slot - previous <= 10
);

SELECT
    EXISTS (FROM tastedb_raw.episodes),
    EXISTS (FROM close_slots),
    (SELECT min(format) < max(format) FROM tastedb_raw.files WHERE kind = 'listens');
