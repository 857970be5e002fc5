-- Identifiable users by collection size. Few users have any one large size, so sizes past 5 are
-- pooled in ever wider bands.
SELECT
    scope,
    min(items) AS items,
    max(items) AS max_items,
    sum(users) AS users,
    sum(identifiable) / sum(users) AS share
FROM identifiability_by_size
GROUP BY scope, if(items <= 5, items, 5 + ceil(5 * log10(items / 5)))
ORDER BY 2
