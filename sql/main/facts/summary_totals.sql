-- One row: the size of the warehouse, for a dashboard's headline figures.
SELECT
    (SELECT count(*) FROM tastedb_core.users) AS users,  -- Users.
    count(*) FILTER (level = 'artist') AS artists,  -- Artists.
    count(*) FILTER (level = 'album') AS albums,  -- Albums.
    count(*) FILTER (level = 'song') AS songs,  -- Songs.
    (SELECT count(*) FROM tastedb_core.likes) AS likes,  -- Likes, at every level.
    (SELECT coalesce(sum(weight), 0)::BIGINT FROM tastedb_core.listens) AS listens,  -- Plays that count as listens.
    (SELECT max(loaded_at) FROM tastedb_raw.loads) AS last_loaded_at  -- The latest load, in UTC.
FROM tastedb_core.items
