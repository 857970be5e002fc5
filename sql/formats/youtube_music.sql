-- Google Takeout's history. Only the channels called `Artist - Topic` carry audio tracks.
-- A title is wrapped in words of the account's language that say what was done, as in `Watched X`.
-- nothing: has header, title, time; named (?<![a-z])search; because searches are not plays
-- listens: has header, title, time; zone UTC
WITH events AS (
    SELECT
        -- What else a person watched is not kept, even as a row set aside.
        nullif(regexp_extract("subtitles.0.name", '(?s)^(.*) - Topic$', 1), '') AS artist,
        CASE WHEN "subtitles.0.name" IS NOT NULL THEN replace("title", chr(160), ' ') END AS song,
        "time" AS time,
        nullif(regexp_replace(
            song,
            '(?s)^(?:Watched|Listened to|Has visto|Viste|Miraste|Vous avez regardé|Hai guardato|Assistiu a|'
            || 'Assistiu|Viu|Obejrzano:|Tittade på|Så på|Så|Menonton|Đã xem|Ați vizionat|Zhlédli jste video|'
            || 'Ви дивилися відео|Гледахте|Παρακολουθήσατε το βίντεο|观看了|已观看) (.*)'
            || '|^Je hebt (?:naar )?(.*) [bg]ekeken$|^Просмотрено видео .(.*).$|^已觀看「(.*)」$',
            '\1\2\3\4'
        ), song) AS without_opening,
        nullif(regexp_replace(
            song,
            '(?s) ?(?:を視聴しました|을\(를\) 시청했습니다\.)$| (?:angesehen|katsottiin|देखा|adlı videoyu izlediniz)$',
            ''
        ), song) AS without_ending,
        regexp_matches(song, '^(?:Liked|Disliked|Saved|Added|Shared|Subscribed to|Voted on|Commented on) ')
            AND without_ending IS NULL AS is_other_action,
        row_number() OVER () AS place
    FROM records
),

language AS (
    SELECT
        count(without_opening) >= count(without_ending) AS opens_titles,
        count(coalesce(without_opening, without_ending)) * 10 >= count(song) FILTER (NOT is_other_action)
            AS is_known
    FROM events
),

-- In any other language, the wrapping is the words that open or end most of the titles.
titles AS (
    SELECT DISTINCT string_split(song, ' ') AS words
    FROM events, language
    WHERE NOT is_known AND NOT is_other_action
),

edges AS (
    SELECT is_opening, array_to_string(if(is_opening, words[:n], words[-n:]), ' ') AS edge, count(*) AS uses
    FROM titles, range(1, 6) AS lengths(n), (VALUES (true), (false)) AS sides(is_opening)
    WHERE n < len(words)
    GROUP BY ALL
    HAVING uses >= 3 AND 2 * uses > (SELECT count(*) FROM titles)
),

wrapping AS (
    SELECT
        coalesce(arg_max(edge, (uses, length(edge))) FILTER (is_opening) || ' ', '') AS opening,
        coalesce(' ' || arg_max(edge, (uses, length(edge))) FILTER (NOT is_opening), '') AS ending
    FROM edges
),

plays AS (
    SELECT events.* EXCLUDE (without_opening, without_ending, is_other_action) REPLACE (CASE
        WHEN artist IS NULL OR is_other_action THEN NULL
        WHEN is_known AND opens_titles THEN coalesce(without_opening, without_ending)
        WHEN is_known THEN coalesce(without_ending, without_opening)
        WHEN starts_with(song, opening) AND ends_with(song, ending)
            THEN song[length(opening) + 1:length(song) - length(ending)]
    END AS song)
    FROM events, language, wrapping
)

SELECT * EXCLUDE (place), CASE
    WHEN artist IS NULL THEN 'video'
    WHEN song IS NULL THEN 'not a play'
    -- Tracks whose artist has no channel are filed under these.
    WHEN artist IN ('Release', 'Various Artists') THEN 'placeholder artist'
END AS set_aside
FROM plays
ORDER BY place;

-- The library's songs and uploads.
-- likes: has Song Title, Artist Name 1
-- likes: has Song Title, Artist Name, Video ID
-- likes: has Song Title, Artist Names, Song URL
-- likes: opens ^([^\t\n]*\t){3}([^\t\n\d]+)1\t\2[2].*\n[\w-]{11}\t; lacks user_id, user; translated 2=Song Title, 3=Album Title, 4=Artist Name 1
SELECT
    regexp_replace(coalesce("Artist Name 1", "Artist Name", "Artist Names"), ' - Topic$', '') AS artist,
    "Album Title" AS album,
    "Song Title" AS song,
    CASE WHEN artist IN ('Release', 'Various Artists') THEN 'placeholder artist' END AS set_aside
FROM records
