-- One row per scope and number of fans that some item has: figure 1 (top) of Matrosova et al.
-- key: scope, fans
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    fans,  -- Users who hold an item.
    count(*) AS items,  -- Items with exactly so many fans.
    sum(items) OVER (PARTITION BY scope ORDER BY fans DESC)
        / sum(items) OVER (PARTITION BY scope) AS share_at_least  -- Share with so many or more.
FROM tastedb_core.scope_items
GROUP BY scope, fans
