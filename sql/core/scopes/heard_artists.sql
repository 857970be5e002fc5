-- One row per user and artist listened to. `days_ago` counts whole days in UTC from the last
-- listen up to `as_of`, and is null without one.
WITH last_day AS (
    SELECT coalesce(getvariable('as_of')::DATE, max(listened_at)::DATE) AS as_of
    FROM tastedb_core.listens
)
SELECT user_key, artist_key AS item_key, min(as_of - day) FILTER (day <= as_of) AS days_ago
FROM (SELECT *, listened_at::DATE AS day FROM tastedb_core.listens), last_day
WHERE artist_key IS NOT NULL
GROUP BY ALL
