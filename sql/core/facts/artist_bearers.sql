-- One row per artist name that exactly one id bears: the name without an id joins that artist.
SELECT 'name:' || artist_folded AS name_id, min(artist_id) AS own_id
FROM tastedb_raw.mentions
WHERE artist_id IS NOT NULL AND artist_folded IS NOT NULL
GROUP BY artist_folded
HAVING min(artist_id) = max(artist_id)
