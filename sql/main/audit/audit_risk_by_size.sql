-- One row per scope, band of collection sizes and number of known items from 1 to 5.
-- key: scope, min_items, known
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    band,  -- Items that these users hold.
    min_items,  -- The band's lower end, to sort by.
    known,  -- Items of a user that someone knows.
    users,  -- Users in the band.
    at_random / users AS random_share,  -- The share of them singled out by items drawn at random.
    at_worst / users AS worst_share  -- The share of them singled out by their most telling items.
FROM tastedb_core.risks
