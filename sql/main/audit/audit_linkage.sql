-- One row per test and level: how often a matcher finds a profile's owner in other data.
-- key: test, level
SELECT
    test,  -- 'likes to streams' or 'month to month'.
    level,  -- Whether artists or songs are matched.
    profiles,  -- Users with data on both sides, once for each pair of months.
    tried,  -- Those given to the matcher: all, or a seeded sample.
    right_matches,  -- Profiles whose one best match is their owner.
    wrong_matches,  -- Profiles whose one best match is someone else.
    tried - right_matches - wrong_matches AS undecided,  -- Profiles that fit nobody, or several alike.
    right_matches / tried AS right_share,  -- right_matches as a share of those tried.
    right_low,  -- The low end of its 95% interval; the share itself if all were tried.
    right_high,  -- The high end of that interval.
    chance,  -- The share that a blind guess would get right.
    data_hash  -- A hash of the sets that were matched.
FROM tastedb_core.linkage
