-- One row per top genre and kind of sequence: figure 8 of Guidotti et al. Each listener gives
-- their best-supported genre sequences of that kind, all of them where several tie.
-- key: min_genres, genre
SELECT
    min_genres,  -- 1 for any sequence; 2 for those of at least two different genres.
    genre,  -- The most listened genre of these listeners.
    count(DISTINCT user_key) AS users,  -- Listeners with that top genre and such a sequence.
    count(*) FILTER (has_top_genre) AS with_top,  -- Their best sequences that contain the genre.
    count(*) - with_top AS without_top,  -- Those that do not.
    with_top / nullif(without_top, 0) AS ratio  -- The first over the second; null if all contain it.
FROM tastedb_core.top_genre_patterns
GROUP BY min_genres, genre
