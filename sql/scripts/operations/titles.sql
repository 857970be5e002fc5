-- A hash that the spellings of one title share. Other titles may share it too.
-- results: titles
CREATE TEMP VIEW titles AS
SELECT mention_key, hash(coalesce(
    song_id, song_folded, item_id, item_folded, album_id, album_folded, artist_id, artist_folded
)) AS title_hash
FROM tastedb_raw.mentions;
