-- Apple Music Play Activity.csv: a row per event, in columns that vary by year.
-- listens: has Event Start Timestamp, Play Duration Milliseconds, End Reason Type; zone UTC
SELECT
    "Artist Name" AS artist,
    "Album Name" AS album,
    coalesce("Content Name", "Song Name") AS song,
    "Genre" AS genre,
    "Event Start Timestamp" AS time,
    "Play Duration Milliseconds" AS ms_played,
    CASE
        WHEN upper(trim("Event Type")) NOT IN ('PLAY_END', '') THEN 'not the end of a play'
        WHEN "Content Specific Type" ILIKE '%video%' THEN 'video'
        -- Newer files have `Song Name` and no content type.
        WHEN "Song Name" IS NOT NULL AND upper("Media Type") = 'VIDEO' THEN 'video'
        WHEN coalesce(lower(trim("Content Specific Type")) <> 'song', "Song Name" IS NULL) THEN 'not a song'
        WHEN upper(trim("End Reason Type")) = 'SCRUB_END' THEN 'a jump within a song'
        WHEN coalesce(trim("Event Start Timestamp"), '') = '' THEN 'no start'
    END AS set_aside
FROM records
