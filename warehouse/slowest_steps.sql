-- Where the latest refresh spent its time.
SELECT step, scope, round(seconds, 2) AS seconds, rows
FROM runs
WHERE run_id = (SELECT max(run_id) FROM runs) AND outcome = 'built'
ORDER BY runs.seconds DESC
LIMIT 10;
