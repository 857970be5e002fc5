-- One row per scope, source and popularity bin: figure 8 of Matrosova et al.
-- key: scope, source, bin
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    source,  -- all for whole collections, or a unique method such as greedy for its fingerprints.
    bin,  -- 0 has the most popular items.
    sum(uses)::BIGINT AS uses,  -- Pairs of a user and an item of this bin.
    sum(uses) / sum(sum(uses)) OVER (PARTITION BY scope, source) AS share  -- Their share.
FROM tastedb_core.item_uses
JOIN tastedb_core.scope_items USING (scope, item_key)
GROUP BY scope, source, bin
