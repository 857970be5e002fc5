-- The last year's plays in Spotify's account data. Podcasts and audiobooks have files of their own.
-- Older files mix podcasts in, and only the library tells them. An artist may share a show's name,
-- so a show needs a play of a quarter of an hour.
-- listens: has endTime, msPlayed, artistName, trackName; zone UTC
-- listens: has endTime, msPlayed, podcastName; zone UTC
-- listens: has endTime, msPlayed, audiobookName; zone UTC
SELECT
    coalesce("artistName", "podcastName", "audiobookName") AS artist,
    coalesce("trackName", "episodeName", "chapterName") AS song,
    "endTime" AS time,
    "msPlayed" AS ms_played,
    "msPlayed" AS ms_before_time,
    CASE
        WHEN "podcastName" IS NOT NULL THEN 'podcast'
        WHEN "audiobookName" IS NOT NULL THEN 'audiobook'
        WHEN "artistName" IN (
            SELECT "artistName" FROM records
            WHERE try_cast("msPlayed" AS DOUBLE) >= 900000 AND "artistName" IN (SELECT show_name FROM lookup)
        ) THEN 'podcast'
    END AS set_aside
FROM records;

-- lookup: has tracks, albums; rows shows
-- lookup: has tracks, albums; rows episodes
SELECT coalesce("show", "name") AS show_name
FROM records
