-- One row per test and level: how often a matcher finds a profile's owner in other data.
-- key: test, level
WITH wilson AS (
    SELECT
        *,
        right_matches / tried AS share,
        if(tried < profiles, 1.96, 0) AS z,
        (right_matches + z * z / 2) / (tried + z * z) AS centre,
        z * sqrt(right_matches * (1 - share) + z * z / 4) / (tried + z * z) AS margin
    FROM tastedb_core.linkage
)

SELECT
    test,  -- 'likes to streams' or 'month to month'.
    level,  -- Whether artists or songs are matched.
    profiles,  -- Users with data on both sides, once for each pair of months.
    tried,  -- Those given to the matcher: all, or a seeded sample.
    right_matches,  -- Profiles whose one best match is their owner.
    wrong_matches,  -- Profiles whose one best match is someone else.
    tried - right_matches - wrong_matches AS undecided,  -- Profiles that fit nobody, or several alike.
    share AS right_share,  -- right_matches as a share of those tried.
    greatest(centre - margin, 0) AS right_low,  -- The low end of its 95% interval; the share itself if all were tried.
    least(centre + margin, 1) AS right_high,  -- The high end of that interval.
    chance,  -- The share that a blind guess would get right.
    data_hash  -- A hash of the sets that were matched.
FROM wilson
