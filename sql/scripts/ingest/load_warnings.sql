-- A note on each thing in the staged rows that is probably not what was meant.
-- inputs: staged_files, staged_rows, spelled_users, clean_users, accepted_music, zone_names, believable
SELECT format(
    'Dates before 1990 or in the future, such as {}, are not used. Rows with one: {:,}.',
    min(time)::DATE, count(*)
)
FROM staged_rows
WHERE time IS NOT NULL AND believable(time) IS NULL
HAVING count(*) > 0
UNION ALL
SELECT format(
    'The rows without the {0} are added as likes, but --replace takes away only {0} likes.', min(finest_level)
)
FROM accepted_music
JOIN staged_files USING (file_id, kind)
WHERE $is_replacing AND kind = 'likes' AND level <> finest_level
HAVING count(*) > 0
UNION ALL
SELECT format('Some users, such as {}, are given several values of {}, and get the commonest.', min(user_id), attribute)
FROM (
    SELECT user_id, attribute
    FROM (SELECT user_id, unnest(attributes, recursive := true) FROM clean_users WHERE reason IS NULL)
    GROUP BY ALL HAVING min(value) < max(value)
)
GROUP BY attribute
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
