-- Apple Music Play Activity.csv: a row per event, in columns that vary by year.
-- listens: has Event Start Timestamp, Play Duration Milliseconds, End Reason Type, Artist Name; zone UTC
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
        WHEN coalesce(trim("Event Start Timestamp"::VARCHAR), '') = '' THEN 'no start'
    END AS set_aside
FROM records;

-- Newer files name no artists, so a play's is looked up by its title in the export's other files.
-- listens: has Event Start Timestamp, Play Duration Milliseconds, End Reason Type; zone UTC; needs its artists are in 'Apple Music - Play History Daily Tracks.csv' and 'Apple Music Library Tracks.json', so load them with it, or the whole folder or zip
WITH events AS (
    SELECT
        *,
        replace(lower(trim(song)), '’', '''') AS title,
        coalesce(lower(trim(album)), '') AS album_title,
        coalesce(try_cast(left(time::VARCHAR, 10) AS DATE), '-infinity') AS day,
        row_number() OVER () AS place
    FROM previous
),

candidates AS (
    SELECT
        replace(lower(trim(song)), '’', '''') AS title,
        min(trim(artist)) AS artist,
        min(genre) AS genre,
        list(DISTINCT nullif(lower(trim(album)), '')) AS albums,
        list(DISTINCT day) AS days,
        min(coalesce(dash, 1)) AS dash
    FROM lookup
    WHERE trim(artist) <> ''
    GROUP BY title, lower(trim(artist))
),

-- The album decides, then the day. The daily list is by local date, which can be a day off.
ranked AS (
    SELECT title, album_title, day, artist, genre
    FROM (SELECT DISTINCT title, album_title, day FROM events)
    JOIN candidates USING (title)
    QUALIFY rank() OVER (PARTITION BY title, album_title, day ORDER BY
        list_contains(albums, album_title) DESC,
        list_contains(days, day) DESC,
        list_contains(days, day - 1) OR list_contains(days, day + 1) DESC,
        dash
    ) = 1
),

-- Where that leaves two artists, the play gets neither.
found AS (
    SELECT title, album_title, day, min(artist) AS artist, min(genre) AS genre
    FROM ranked
    GROUP BY ALL
    HAVING count(*) = 1
)

SELECT events.* EXCLUDE (title, album_title, day, place) REPLACE (
    found.artist AS artist, coalesce(events.genre, found.genre) AS genre
)
FROM events
LEFT JOIN found USING (title, album_title, day)
ORDER BY place;

-- lookup: has Title, Artist, Track Identifier
SELECT "Artist" AS artist, "Title" AS song, "Album" AS album, "Genre" AS genre
FROM records;

-- A description is `Artist - Title`. Either may have dashes of its own, so each dash is tried.
-- lookup: has Track Description
-- lookup: has Track Name, Last Played Date; named ^Apple
SELECT
    array_to_string(parts[:dash], ' - ') AS artist,
    array_to_string(parts[dash + 1:], ' - ') AS song,
    day,
    dash
FROM (
    SELECT
        string_split(coalesce("Track Description", "Track Name"), ' - ') AS parts,
        try_strptime(replace("Date Played", '-', ''), '%Y%m%d')::DATE AS day,
        unnest(range(1, len(parts))) AS dash
    FROM records
)
