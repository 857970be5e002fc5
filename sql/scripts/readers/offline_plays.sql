-- Moves a play made offline to the start that the device recorded. Its clock is believed from the
-- year that streaming began until the upload of the play.
SELECT
    * EXCLUDE (offline_time, upload_time, offline_start, is_moved)
        REPLACE (if(is_moved, offline_start, time) AS time),
    if(is_moved, time, NULL) AS former_time
FROM (
    SELECT
        *,
        offline_start IS DISTINCT FROM time
            AND offline_start BETWEEN TIMESTAMP '2008-01-01' AND coalesce(upload_time, 'infinity') AS is_moved
    FROM (SELECT *, from_epoch(offline_time) AS offline_start FROM ($rows))
)
