-- One row per play, whether or not it counts as a listen.
SELECT
    user_id,  -- Who played it.
    started_at,  -- The start of play, in UTC; null without a believable date.
    has_time_of_day,  -- False when the source gives a date alone, or none.
    song.item_id AS song_id,  -- The song's id.
    song.item_name AS song,  -- The song's title.
    artist.item_id AS artist_id,  -- The artist's id.
    artist.item_name AS artist,  -- The artist's name.
    album.item_id AS album_id,  -- The album's id.
    album.item_name AS album,  -- The album's title.
    genre.item_id AS genre_id,  -- The genre's id.
    genre.item_name AS genre,  -- The play's own genre, else its song's, else its artist's.
    ms_played,  -- Milliseconds played; null if unknown.
    format,  -- The format of the record that was kept.
    plays.not_counted IS NULL AS is_listen,  -- Whether the play counts as a listen.
    not_counted::VARCHAR AS not_counted,  -- Why not: excluded, private, short or skipped.
    weight  -- How many plays the row stands for: its count, else 1.
FROM tastedb_core.plays AS plays
JOIN tastedb_core.users AS users USING (user_key)
JOIN tastedb_core.file_formats USING (file_id)
LEFT JOIN tastedb_core.items AS song ON song.item_key = plays.song_key
LEFT JOIN tastedb_core.items AS artist ON artist.item_key = plays.artist_key
LEFT JOIN tastedb_core.items AS album ON album.item_key = plays.album_key
LEFT JOIN tastedb_core.items AS genre ON genre.item_key = plays.genre_key
