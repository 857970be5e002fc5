-- The listeners who have come, gone or changed since a step was last built.
-- results: changed_users
CREATE OR REPLACE TEMP TABLE changed_users AS
SELECT user_key
FROM $listeners AS present
FULL JOIN (FROM tastedb_core.ledger_listeners WHERE step = $step) AS seen USING (user_key)
WHERE present.digest::VARCHAR IS DISTINCT FROM seen.digest;
