-- Libre.fm's export, which differs from any other table only by its opening comments.
-- listens: has Artist, Track, Album, Time; opens \A\+ACM-; encoding utf-7
-- listens: has Artist, Track, Album, Time; opens (?i)\A#[\s\S]*^(userid\t)?artist\ttrack\talbum\ttime$
SELECT
    "Artist" AS artist,
    "Album" AS album,
    "Track" AS song,
    "Time" AS time
FROM records
