-- One row per scope, least size of a power user's collection, and range of smaller sizes: whether
-- the two cover the same users, as in section 4.3.1 of Matrosova et al.
-- key: scope, min_items, other_min_items, other_max_items
WITH tested AS (
    SELECT scope, covering_bands, count(*) AS users
    FROM tastedb_core.power_covers
    GROUP BY scope, covering_bands
),

ranges AS (
    SELECT
        low.min_items AS other_min_items,
        high.max_items AS other_max_items,
        2 * high.bit - low.bit AS other_bits
    FROM tastedb_core.size_bands AS low
    JOIN tastedb_core.size_bands AS high ON low.bit <= high.bit
),

counted AS (
    SELECT
        scope,
        min_items,
        other_min_items,
        other_max_items,
        sum(users)::BIGINT AS covered,
        sum(if(covering_bands & other_bits > 0, users, 0))::BIGINT AS also_covered
    FROM tested
    JOIN tastedb_core.size_bands ON covering_bands >= bit
    JOIN ranges ON other_max_items < min_items
    GROUP BY ALL
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    min_items,  -- The fewest items that make a power user.
    other_min_items,  -- The fewest items that the other users hold.
    other_max_items,  -- The most that they hold.
    covered,  -- Tested users whose items some power user holds all of.
    also_covered,  -- Those of them whose items one of the other users also holds all of.
    also_covered / covered AS share,  -- The second count over the first.
    scope IN (SELECT scope FROM tested WHERE covering_bands IS NULL) AS is_sampled  -- Whether the tested users are a seeded sample.
FROM counted
