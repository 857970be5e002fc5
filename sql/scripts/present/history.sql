-- Each scope's latest refreshes that changed its headline figures or the settings, oldest first.
WITH runs AS (
    SELECT
        scope,
        run_id,
        min(refreshed_at) AS refreshed_at,
        min(settings::VARCHAR) AS settings,
        max(value) FILTER (metric = 'users') AS users,
        max(value) FILTER (metric = 'items') AS items,
        max(value) FILTER (metric = 'identifiable_share') AS identifiable_share
    FROM history
    GROUP BY scope, run_id
    HAVING users >= $fewest AND identifiable_share IS NOT NULL
),

changes AS (
    SELECT *, (settings, users, items, identifiable_share) AS figures
    FROM runs
    QUALIFY figures IS DISTINCT FROM lag(figures) OVER (PARTITION BY scope ORDER BY run_id)
)

SELECT
    * EXCLUDE (figures),
    row_number() OVER (PARTITION BY scope ORDER BY run_id) AS number,
    count(*) OVER (PARTITION BY scope) AS runs
FROM changes
QUALIFY number > runs - $most
ORDER BY number
