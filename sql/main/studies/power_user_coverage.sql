-- One row per scope and least size of a power user's collection: figure 5 of Matrosova et al.
-- A user is covered if another one, with so many items or more, holds all of theirs.
-- key: scope, min_items
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    min_items,  -- The fewest items that make a power user.
    count(*) FILTER (items >= min_items) AS power_users,  -- Users with so many or more.
    count(covering_bands) AS tested,  -- Users who were tested for being covered.
    count(*) FILTER (covering_bands >= bit) AS covered,  -- Those whom some power user covers.
    count(*) FILTER (covering_bands >= bit) / tested AS share,  -- Their share.
    tested < count(*) AS is_sampled  -- Whether the tested users are a seeded sample.
FROM tastedb_core.power_covers, tastedb_core.size_bands
GROUP BY scope, min_items
HAVING power_users > 0
