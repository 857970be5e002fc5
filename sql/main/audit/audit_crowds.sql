-- One row per scope and band of crowds: among how many a user hides whose every item is known.
-- key: scope, min_crowd
WITH bands (min_crowd, max_crowd, band) AS (
    VALUES
        (1, 1, '1'), (2, 2, '2'), (3, 4, '3-4'), (5, 9, '5-9'), (10, 99, '10-99'),
        (100, 999, '100-999'), (1000, 2147483647, '1000+')
),

counted AS (
    SELECT scope, bands.band, min_crowd, sum(users)::BIGINT AS users
    FROM tastedb_core.fingerprint_outcomes
    JOIN bands ON crowd BETWEEN min_crowd AND max_crowd
    GROUP BY ALL
)

SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    band,  -- Users who hold all of a user's items, that user included.
    min_crowd,  -- The band's lower end, to sort by.
    users,  -- Users with such a crowd.
    users / sum(users) OVER (PARTITION BY scope) AS share  -- Their share of the scope's users.
FROM counted
