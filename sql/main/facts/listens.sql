-- One row per play that counts as a listen.
SELECT
    user_id,  -- Who listened.
    listened_at,  -- The start of play, in UTC; null without a believable date.
    local_time,  -- The same moment in the user's time zone, else in the `timezone` setting's.
    song.item_id AS song_id,  -- The song's id.
    song.item_name AS song,  -- The song's title.
    artist.item_id AS artist_id,  -- The artist's id.
    artist.item_name AS artist,  -- The artist's name.
    album.item_id AS album_id,  -- The album's id.
    album.item_name AS album,  -- The album's title.
    genre.item_id AS genre_id,  -- The genre's id.
    genre.item_name AS genre,  -- The listen's own genre, else its song's, else its artist's.
    weekday.value_id AS weekday,  -- mon to sun, in local time; null without a date.
    time_slot.value_id AS time_slot,  -- Local hours, such as 8-12; null without a time of day.
    ms_played,  -- Milliseconds played; null if unknown.
    weight  -- How many listens the row stands for: its count, else 1.
FROM tastedb_core.listens AS listens
JOIN tastedb_core.users AS users USING (user_key)
LEFT JOIN tastedb_core.items AS song ON song.item_key = listens.song_key
LEFT JOIN tastedb_core.items AS artist ON artist.item_key = listens.artist_key
LEFT JOIN tastedb_core.items AS album ON album.item_key = listens.album_key
LEFT JOIN tastedb_core.items AS genre ON genre.item_key = listens.genre_key
LEFT JOIN tastedb_core.calendar AS weekday ON weekday.value_key = listens.weekday_key
LEFT JOIN tastedb_core.calendar AS time_slot ON time_slot.value_key = listens.time_slot_key
