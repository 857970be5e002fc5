-- A user's most frequent sequences. Those that only repeat one value say little, and come last.
FROM main.frequent_sequences
WHERE user_id = getvariable('user_id')
WINDOW best AS (
    PARTITION BY feature ORDER BY list_unique(value_ids) = 1, -support, -len(value_ids), value_ids
)
QUALIFY row_number() OVER best <= $most
ORDER BY row_number() OVER best
