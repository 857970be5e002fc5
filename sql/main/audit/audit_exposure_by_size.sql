-- One row per scope, band of collection sizes and number of known items from 1 to 5.
-- key: scope, min_items, known
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    band,  -- Items that these users hold.
    min_items,  -- The band's lower end, to sort by.
    known,  -- Items of a user that someone knows, besides every stored attribute.
    users,  -- Users in the band.
    random_share,  -- The share of them exposed by items drawn at random.
    worst_share  -- The share of them exposed by their most telling items.
FROM tastedb_core.exposure_by_size
