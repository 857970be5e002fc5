-- A user's most frequent sequences. Those that only repeat one value say little, and come last.
-- A long history has very many, so they are ranked before `frequent_sequences` would name them.
WITH ranked AS MATERIALIZED (
    SELECT
        feature::VARCHAR AS feature,
        value_keys,
        support,
        count(*) OVER (PARTITION BY feature) AS found,
        rank() OVER (
            PARTITION BY feature ORDER BY list_unique(value_keys) = 1, -support, -len(value_keys)
        ) AS rank
    FROM tastedb_core.sequences
    WHERE user_key = $user_key
    QUALIFY rank <= $most
),

steps AS (
    SELECT *, unnest(value_keys) AS value_key, generate_subscripts(value_keys, 1) AS position
    FROM ranked
)

SELECT
    steps.feature,
    list(value_id ORDER BY position) AS value_ids,
    list(value ORDER BY position) AS sequence,
    list(artist ORDER BY position) AS artists,
    support,
    found
FROM steps
JOIN tastedb_core.feature_values USING (value_key)
GROUP BY steps.feature, value_keys, support, found, rank
QUALIFY row_number() OVER (PARTITION BY steps.feature ORDER BY rank, value_ids) <= $most
ORDER BY rank, value_ids
