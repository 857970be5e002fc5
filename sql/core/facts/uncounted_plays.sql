-- One row per play that does not count as a listen.
-- per: user
FROM tastedb_core.judged_plays WHERE not_counted IS NOT NULL
