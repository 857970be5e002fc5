-- The number of artists that a user first heard in each local month.
SELECT date_trunc('month', first_day)::DATE AS month, count(*) AS artists
FROM main.discoveries
WHERE user_id = getvariable('user_id') AND feature = 'artist' AND first_day IS NOT NULL
GROUP BY month
