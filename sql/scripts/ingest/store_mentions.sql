-- Stores the descriptions of music that the warehouse lacks.
-- inputs: described_music, music_values, new_mentions, new_keys, foldings
-- results: subjects
INSERT INTO tastedb_raw.mentions BY NAME
SELECT
    mention_key, signature, level,
    artist_id, artist, album_id, album, album_artist, song_id, song, item_id, item, genre,
    coalesce(of_artist.folding, lower(artist)) AS artist_folded,
    coalesce(of_album.folding, lower(album)) AS album_folded,
    coalesce(of_album_artist.folding, lower(album_artist)) AS album_artist_folded,
    coalesce(of_song.folding, lower(song)) AS song_folded,
    coalesce(of_item.folding, lower(item)) AS item_folded,
    coalesce(of_genre.folding, lower(genre)) AS genre_folded
FROM described_music
JOIN new_keys USING (music_ref)
LEFT JOIN foldings AS of_artist ON of_artist.spelling = artist
LEFT JOIN foldings AS of_album ON of_album.spelling = album
LEFT JOIN foldings AS of_album_artist ON of_album_artist.spelling = album_artist
LEFT JOIN foldings AS of_song ON of_song.spelling = song
LEFT JOIN foldings AS of_item ON of_item.spelling = item
LEFT JOIN foldings AS of_genre ON of_genre.spelling = genre;

DROP TABLE music_values;
DROP TABLE new_mentions;

-- Which item a mention is about, as far as it tells by itself. The models go further, with
-- aliases and with names that join ids.
CREATE TEMP VIEW subjects AS
SELECT mention_key, level, hash(md5_number(level || CASE level
    WHEN 'artist' THEN coalesce(artist_id, 'name:' || artist_folded)
    WHEN 'item' THEN coalesce(item_id, 'name:' || item_folded)
    WHEN 'song' THEN coalesce(song_id, concat(coalesce(artist_folded, artist_id), chr(0), song_folded))
    ELSE coalesce(
        album_id, concat(coalesce(album_artist_folded, artist_folded, artist_id), chr(0), album_folded)
    )
END)) AS item_key
FROM tastedb_raw.mentions;
