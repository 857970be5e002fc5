-- One row per refresh, scope and headline figure. It names no user, and nothing removes its rows.
-- A refresh records the figures of the families and scopes that it was asked for.
-- key: run_id, scope, metric
SELECT
    run_id,  -- The refresh, as in `runs`.
    scope,  -- The scope; empty for a figure about the whole warehouse.
    metric,  -- users, items, holdings, identifiable_share, mean_METHOD_size or METHOD_recall. Without a scope: all_users, likes or listens.
    refreshed_at,  -- When the refresh ran, in UTC.
    value,  -- The figure.
    settings  -- The settings at the time, as JSON text. `settings->>'min_fans'` gives one.
FROM tastedb_raw.history
