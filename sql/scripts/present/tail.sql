-- The points of a distribution that a chart needs. Past 100 points, values are pooled in
-- logarithmic bands, and each band keeps its first, its last and its most common.
SELECT scope, $value AS value, $frequency AS frequency, share_at_least
FROM $distribution
WINDOW band AS (PARTITION BY scope, round(12 * log10($value)))
QUALIFY count(*) OVER (PARTITION BY scope) <= 100
    OR $value IN (
        min($value) OVER band,
        max($value) OVER band,
        arg_min($value, (-$frequency, $value)) OVER band
    )
ORDER BY $value
