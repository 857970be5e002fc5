-- The last year's plays in Spotify's account data. Podcasts and audiobooks have files of their own.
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
    END AS set_aside
FROM records
