-- One row per scope and size that some collection has: figure 3 of Matrosova et al.
-- key: scope, items
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    items,  -- Items that a user holds.
    count(*) AS users,  -- Users with exactly so many items.
    count(*) FILTER (is_identifiable) AS identifiable,  -- Those whom their items single out.
    identifiable / users AS share,  -- Their share.
    sum(identifiable) OVER smaller / sum(users) OVER smaller AS share_at_most,  -- The same among users with so many items or fewer.
    sum(identifiable) OVER larger / sum(users) OVER larger AS share_at_least  -- The same among users with so many items or more.
FROM tastedb_core.identifiability
GROUP BY scope, items
WINDOW
    smaller AS (PARTITION BY scope ORDER BY items),
    larger AS (PARTITION BY scope ORDER BY items DESC)
