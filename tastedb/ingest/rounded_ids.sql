-- An id, if there is one, that a spreadsheet has rounded to the like of 1.23457E+11.
SELECT id
FROM (
    SELECT user_id AS id FROM spelled_users
    UNION ALL SELECT coalesce(song_id, item_id, album_id, artist_id) FROM spelled_music
)
WHERE contains(id, 'E+') AND regexp_full_match(id, '\d[.,]\d+E\+\d\d')
ORDER BY id
LIMIT 1;
