-- Stores the descriptions of music that the warehouse lacks.
-- inputs: described_music, music_values, new_mentions, new_keys, foldings
-- results: subjects
INSERT INTO tastedb_raw.mentions BY NAME
SELECT
    mention_key, signature, level,
    artist_id, artist, album_id, album, album_artist, song_id, song, item_id, item, genre,
    coalesce(of_artist.result, lower(artist)) AS artist_folded,
    coalesce(of_album.result, lower(album)) AS album_folded,
    coalesce(of_album_artist.result, lower(album_artist)) AS album_artist_folded,
    coalesce(of_song.result, lower(song)) AS song_folded,
    coalesce(of_item.result, lower(item)) AS item_folded,
    coalesce(of_genre.result, lower(genre)) AS genre_folded
FROM described_music
JOIN new_keys USING (music_ref)
LEFT JOIN foldings AS of_artist ON of_artist.text = artist
LEFT JOIN foldings AS of_album ON of_album.text = album
LEFT JOIN foldings AS of_album_artist ON of_album_artist.text = album_artist
LEFT JOIN foldings AS of_song ON of_song.text = song
LEFT JOIN foldings AS of_item ON of_item.text = item
LEFT JOIN foldings AS of_genre ON of_genre.text = genre;

DROP TABLE music_values;
DROP TABLE new_mentions;

-- Which item each mention is about, as far as it tells by itself. The models go further, with
-- aliases and with names that join ids. `row_key` is that subject as written, for weights.
CREATE TEMP VIEW subjects AS
SELECT
    mention_key,
    level,
    hash(md5_number(coalesce(artist_id, 'name:' || artist_folded))) AS artist_key,
    hash(md5_number(level || CASE level
        WHEN 'artist' THEN coalesce(artist_id, 'name:' || artist_folded)
        WHEN 'item' THEN coalesce(item_id, 'name:' || item_folded)
        WHEN 'song' THEN coalesce(song_id, concat(coalesce(artist_folded, artist_id), chr(0), song_folded))
        ELSE coalesce(
            album_id, concat(coalesce(album_artist_folded, artist_folded, artist_id), chr(0), album_folded)
        )
    END)) AS item_key,
    hash(md5_number(level || CASE level
        WHEN 'artist' THEN coalesce(artist_id, 'name:' || artist)
        WHEN 'item' THEN coalesce(item_id, 'name:' || item)
        WHEN 'song' THEN coalesce(song_id, concat(coalesce(artist_id, artist), chr(0), song))
        ELSE coalesce(album_id, concat(coalesce(artist_id, artist), chr(0), album))
    END)) AS row_key
FROM tastedb_raw.mentions;
