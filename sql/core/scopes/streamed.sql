-- One row per streamed scope, user and item. A window is whole days in UTC that end with `as_of`.
WITH last_day AS (
    SELECT coalesce(getvariable('as_of')::DATE, max(listened_at)::DATE) AS as_of
    FROM tastedb_core.listens
),
artists AS (
    SELECT user_key, artist_key, min(as_of - day) FILTER (day <= as_of) AS days_ago
    FROM (SELECT *, listened_at::DATE AS day FROM tastedb_core.listens), last_day
    WHERE artist_key IS NOT NULL
    GROUP BY ALL
),
windows (scope, days) AS (
    VALUES
        ('streamed_artists_day', 1),
        ('streamed_artists_week', 7),
        ('streamed_artists_month', 30),
        ('streamed_artists_year', 365)
)
SELECT DISTINCT 'streamed_songs' AS scope, user_key, song_key AS item_key
FROM tastedb_core.listens
WHERE song_key IS NOT NULL
UNION ALL
SELECT 'streamed_artists', user_key, artist_key FROM artists
UNION ALL
SELECT scope, user_key, artist_key FROM artists JOIN windows ON days_ago < days
