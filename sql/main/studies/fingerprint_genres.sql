-- One row per scope, source and genre: figure 9 of Matrosova et al.
-- Items without a genre are left out.
-- key: scope, source, genre
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    source,  -- all for whole collections, or a unique method such as greedy for its fingerprints.
    genre,  -- The genre's name.
    sum(uses)::BIGINT AS uses,  -- Pairs of a user and an item of this genre.
    sum(uses) / sum(sum(uses)) OVER (PARTITION BY scope, source) AS share  -- Their share.
FROM tastedb_core.item_uses
JOIN tastedb_core.catalogue USING (item_key)
WHERE genre IS NOT NULL
GROUP BY scope, source, genre
