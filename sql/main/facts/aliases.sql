-- One row per artist that is merged into another, or spelling that is kept apart.
SELECT
    artist,  -- The artist, as given.
    if(target IS NULL, 'apart', 'merge') AS action,  -- merge or apart.
    target  -- The artist that it is merged into.
FROM tastedb_raw.aliases
