-- One row per artist, album, song, item or genre whose likes and plays do not count.
SELECT
    level,  -- artist, album, song, item or genre.
    name,  -- Its name or id, as given.
    artist  -- The artist, if the exclusion is of one artist's song or album.
FROM tastedb_raw.exclusions
