-- One row per audited scope: its size, its identifiable share, and what it takes to repeat the audit.
-- key: scope
WITH exposed AS (
    SELECT
        scope,
        sum(if(crowd = 1, users, 0))::BIGINT AS identifiable,
        sum(if(NOT is_proven, users, 0))::BIGINT AS unproven
    FROM tastedb_core.fingerprint_outcomes
    GROUP BY scope
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    users,  -- Users with at least one item.
    items,  -- Distinct items.
    holdings,  -- Pairs of a user and an item.
    identifiable,  -- Users whose whole collection nobody else holds.
    identifiable / users AS identifiable_share,  -- Their share of the users.
    unproven,  -- Users who may have a smaller fingerprint than the one found.
    data_hash,  -- A hash of the user and item ids and of the attributes, whatever their order.
    seed,  -- The setting that seeds the random orders and the samples.
    min_play_seconds,  -- The setting that decides which plays are listens.
    as_of,  -- The setting that ends the streamed windows; null for the latest listen.
    timezone  -- The setting that places listens in months, for users without a zone.
FROM tastedb_core.audited_scopes
JOIN exposed USING (scope)
