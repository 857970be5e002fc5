-- One row per user and local calendar month with listens: its indicators, tops and drift.
-- A drift is null unless both this month and the one before have that feature.
-- key: user_id, month
SELECT
    user_id,  -- The listener.
    month,  -- The month's first day.
    listens,  -- Listens in the month.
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
    song_drift,  -- Share of listening that moved to other songs since the month before, 0 to 1.
    artist_drift,  -- The same for artists.
    album_drift,  -- The same for albums.
    genre_drift,  -- The same for genres.
    weekday_drift,  -- The same for weekdays.
    time_slot_drift,  -- The same for time slots.
    days,  -- Local days with a listen.
    hours,  -- Hours of the listens whose length is known; null if none is.
    song_chance_drift,  -- The mean song drift when the two months' days are shuffled between them.
    artist_chance_drift,  -- The same for artists.
    album_chance_drift,  -- The same for albums.
    genre_chance_drift,  -- The same for genres.
    weekday_chance_drift,  -- The same for weekdays.
    time_slot_chance_drift,  -- The same for time slots.
    drift_p_value,  -- How often a shuffle reaches the artist drift; without artists, the song drift.
    drift_p_value <= 0.01 AS is_taste_change  -- Whether that p-value is at most 0.01.
FROM tastedb_core.period_profiles AS profiles
LEFT JOIN tastedb_core.drifts AS drifts USING (user_key, month)
WHERE month IS NOT NULL
