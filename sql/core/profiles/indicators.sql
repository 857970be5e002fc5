-- One row per user, period and feature: its entropy, its top value, and the listens that a value
-- needs to be representative.
-- per: user
WITH steps AS (
    -- Values with equal listens form one step of the sorted curve. There are far fewer steps.
    SELECT
        user_key,
        month,
        feature,
        listens,
        count(*) AS width,
        arg_min(value_key, id_order) AS first_key
    FROM tastedb_core.value_counts
    JOIN tastedb_core.feature_values USING (value_key)
    GROUP BY ALL
),
staircases AS (
    SELECT
        *,
        sum(width) OVER (curve ORDER BY listens ROWS UNBOUNDED PRECEDING)::BIGINT AS step_end,
        sum(width) OVER curve::BIGINT AS n,
        sum(width * listens) OVER curve::BIGINT AS total,
        min(listens) OVER curve AS lowest,
        max(listens) OVER curve AS highest
    FROM steps
    WINDOW curve AS (PARTITION BY user_key, month, feature)
),
corners AS (
    -- Only the ends of a step can be the knee. `above` and `below` are their distances from the
    -- chord, multiplied by n - 1 to keep them whole.
    SELECT
        *,
        (listens - lowest) * (n - 1) - (highest - lowest) * (step_end - width) AS above,
        (highest - lowest) * (step_end - 1) - (listens - lowest) * (n - 1) AS below,
        if(above > 0 AND above >= below, listens, least(listens + 1, highest)) AS kept_from,
        -- Entropy is summed in whole numbers, so that the order of rows cannot change it.
        (1e17 * width * listens / total * ln(total / listens))::BIGINT AS nats,
        CASE feature WHEN 'weekday' THEN 7 WHEN 'time_slot' THEN 6 ELSE n END AS choices
    FROM staircases
)
SELECT
    user_key,
    month,
    feature,
    total,
    n AS distinct_values,
    if(n = 1, 0, least(1, round(sum(nats) / 1e17 / ln(choices), 14))) AS entropy,
    arg_max(first_key, listens) AS top_key,
    CASE WHEN feature NOT IN ('weekday', 'time_slot')
        THEN arg_min(kept_from, (-greatest(above, below), listens))
    END AS representative_from
FROM corners
GROUP BY user_key, month, feature, total, n, choices
