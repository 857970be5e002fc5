-- One row per scope and size of subsample: the share that would be identifiable among so few.
-- key: scope, users
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    users,  -- A fortieth, twentieth, tenth, quarter or half of the scope's users, or all.
    share AS identifiable_share  -- The mean over every subsample of this size.
FROM tastedb_core.subsamples
