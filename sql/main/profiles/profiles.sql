-- One row per user with listens: the indicators and tops of their whole history, or of their
-- latest listens if `last_listens` is set.
-- key: user_id
SELECT
    user_id,  -- The listener.
    listens,  -- Plays that count, dated or not.
    coalesce(song_count, 0) AS songs,  -- Distinct songs.
    coalesce(artist_count, 0) AS artists,  -- Distinct artists.
    coalesce(album_count, 0) AS albums,  -- Distinct albums.
    coalesce(genre_count, 0) AS genres,  -- Distinct genres.
    song_entropy,  -- Over songs: 0 is always the same one, 1 is all of theirs equally.
    artist_entropy,  -- The same over artists; null if none is known.
    album_entropy,  -- The same over albums; null if none is known.
    genre_entropy,  -- The same over genres; null if none is known.
    weekday_entropy,  -- The same over all seven weekdays; null without dates.
    time_slot_entropy,  -- The same over all six time slots; null without times of day.
    song_top AS top_song,  -- The name of the most listened song.
    artist_top AS top_artist,  -- The name of the most listened artist.
    album_top AS top_album,  -- The name of the most listened album.
    genre_top AS top_genre,  -- The name of the most listened genre.
    weekday_top AS top_weekday,  -- The weekday with the most listens.
    time_slot_top AS top_time_slot,  -- The time slot with the most listens.
    song_top_id AS top_song_id,  -- The top song's id.
    artist_top_id AS top_artist_id,  -- The top artist's id.
    album_top_id AS top_album_id,  -- The top album's id.
    genre_top_id AS top_genre_id,  -- The top genre's id.
    segment,  -- Their row in `segments`; null without a crowd.
    days,  -- Local days with a listen.
    first_day,  -- The first of those days.
    last_day,  -- The last of those days.
    hours  -- Hours of the listens whose length is known; null if none is.
FROM tastedb_core.period_profiles AS profiles
LEFT JOIN tastedb_core.user_segments AS segments USING (user_key)
WHERE month IS NULL
