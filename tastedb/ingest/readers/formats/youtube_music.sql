-- Google Takeout's watch history. Only the channels called "Artist - Topic" carry audio tracks.
-- listens: has header, title, time; zone UTC
SELECT
    regexp_replace("subtitles.0.name", ' - Topic$', '') AS artist,
    regexp_replace(
        "title",
        '(?s)^(?:(?:Watched|Listened to|Has visto|Viste|Vous avez regardé|Hai guardato|Assistiu a|Assistiu|'
        || 'Obejrzano:|Tittade på|Menonton)[ \x{a0}](.*)'
        || '|Je hebt (?:naar )?(.*) [bg]ekeken|Просмотрено видео .(.*).'
        || '|(.*) (?:angesehen|を視聴しました|을\(를\) 시청했습니다\.|adlı videoyu izlediniz))$',
        '\1\2\3\4'
    ) AS song,
    "time" AS time,
    CASE WHEN suffix("subtitles.0.name", ' - Topic') THEN NULL ELSE 'video' END AS set_aside
FROM records
