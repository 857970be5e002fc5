-- A note on each thing in the staged rows that is probably not what was meant.
-- inputs: staged_files, spelled_users, spelled_music, clean_users, zone_names
SELECT 'Ids such as ' || min(id) || ' look rounded, so some may have merged.'
FROM (
    SELECT user_id AS id FROM spelled_users
    UNION ALL SELECT coalesce(song_id, item_id, album_id, artist_id) FROM spelled_music
)
WHERE contains(id, 'E+') AND regexp_full_match(id, '\d[.,]\d+E\+\d\d')
HAVING count(*) > 0
UNION ALL
SELECT format(
    'The files name {} users, such as {} and {}, and --user makes them one.',
    count(DISTINCT user_id), min(user_id), max(user_id)
)
FROM spelled_users
JOIN staged_files USING (file_id)
WHERE given_user IS NOT NULL
HAVING min(user_id) < max(user_id)
UNION ALL
SELECT 'Some users, such as ' || min(user_id) || ', are given several time zones, and get the commonest.'
FROM (
    SELECT user_id FROM clean_users JOIN zone_names USING (timezone)
    GROUP BY user_id HAVING min(zone) < max(zone)
)
HAVING count(*) > 0;
