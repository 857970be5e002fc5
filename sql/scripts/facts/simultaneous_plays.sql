-- Hashes the moments at which a user has several plays; sorting finds them faster than grouping.
-- Gives whether there are any, and whether plays come in several formats.
-- results: simultaneous, duplicates
CREATE OR REPLACE TEMP TABLE duplicates (user_key INTEGER, play_id BIGINT);

CREATE OR REPLACE TEMP TABLE simultaneous AS
SELECT DISTINCT slot
FROM (SELECT hash(user_key, started_at) AS slot FROM ($plays) QUALIFY slot = lag(slot) OVER (ORDER BY slot));

SELECT EXISTS (FROM simultaneous), min(format) < max(format) FROM tastedb_raw.files WHERE kind = 'listens';
