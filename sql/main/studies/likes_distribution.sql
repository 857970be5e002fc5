-- One row per scope and size that some collection has: figure 1 (bottom) of Matrosova et al.
-- key: scope, items
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    items,  -- Items that a user holds.
    count(*) AS users,  -- Users with exactly so many items.
    sum(users) OVER (PARTITION BY scope ORDER BY items DESC)
        / sum(users) OVER (PARTITION BY scope) AS share_at_least  -- Share with so many or more.
FROM tastedb_core.scope_users
GROUP BY scope, items
