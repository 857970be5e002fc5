-- One row: how much of the data has a genre and an album. A share is null without such data.
SELECT
    coalesce(sum(weight), 0)::BIGINT AS listens,  -- Plays that count as listens.
    sum(if(genre_key IS NULL, 0, weight)) / sum(weight) AS genre_share,  -- The share of listens with a genre.
    sum(if(album_key IS NULL, 0, weight)) / sum(weight) AS album_share,  -- The share of listens with an album.
    (SELECT genre_share FROM tastedb_core.like_totals) AS like_genre_share  -- The share of likes whose item has a genre.
FROM tastedb_core.listens
