-- Each segment of listeners, and the artists who are most often its members' favourite.
SELECT segment, top_artist, count(*) AS members
FROM profiles
WHERE segment IS NOT NULL
GROUP BY segment, top_artist
QUALIFY row_number() OVER (PARTITION BY segment ORDER BY members DESC, top_artist) <= 3
ORDER BY segment, members DESC, top_artist;
