-- Google Takeout's watch history. Only the channels called "Artist - Topic" carry audio tracks.
-- nothing: has header, title, time; named (?<![a-z])search; because searches are not plays
-- listens: has header, title, time; zone UTC
SELECT
    -- What else a person watched is not kept, even as a row set aside.
    nullif(regexp_extract("subtitles.0.name", '(?s)^(.*) - Topic$', 1), '') AS artist,
    regexp_replace(
        CASE WHEN suffix("subtitles.0.name", ' - Topic') THEN "title" END,
        '(?s)^(?:(?:Watched|Listened to|Has visto|Viste|Vous avez regardé|Hai guardato|Assistiu a|Assistiu|'
        || 'Obejrzano:|Tittade på|Menonton)[ \x{a0}](.*)'
        || '|Je hebt (?:naar )?(.*) [bg]ekeken|Просмотрено видео .(.*).'
        || '|(.*) (?:angesehen|を視聴しました|을\(를\) 시청했습니다\.|adlı videoyu izlediniz))$',
        '\1\2\3\4'
    ) AS song,
    "time" AS time,
    CASE WHEN suffix("subtitles.0.name", ' - Topic') THEN NULL ELSE 'video' END AS set_aside
FROM records
