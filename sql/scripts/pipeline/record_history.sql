-- Keeps a refresh's headline figures. Each list has the scopes for which a step was run.
INSERT INTO tastedb_raw.history BY NAME
WITH sizes AS (
    SELECT scope, count(*) AS users, sum(items)::BIGINT AS holdings
    FROM tastedb_core.scope_users
    WHERE scope IN $counted
    GROUP BY scope
),
figures (scope, metric, value) AS (
    SELECT '', unnest(['all_users', 'likes', 'listens']), unnest([users, likes, listens])::DOUBLE
    FROM main.summary_totals
    UNION ALL
    SELECT scope, unnest(['users', 'holdings']), unnest([users, holdings]) FROM sizes
    UNION ALL
    SELECT scope, 'items', count(*) FROM tastedb_core.scope_items WHERE scope IN $counted GROUP BY ALL
    UNION ALL
    SELECT scope, 'identifiable_share', avg((crowd = 1)::INTEGER)
    FROM tastedb_core.crowds
    WHERE scope IN $searched
    GROUP BY ALL
    UNION ALL
    SELECT scope, 'mean_' || method || '_size', avg(position)
    FROM tastedb_core.unique_items
    WHERE crowd = 1 AND scope IN $searched
    GROUP BY scope, method
    UNION ALL
    SELECT scope, method || '_recall', avg(recall)
    FROM tastedb_core.fingerprint_scores
    WHERE recall IS NOT NULL AND scope IN $scored
    GROUP BY scope, method
)
SELECT $run_id AS run_id, now()::TIMESTAMP AS refreshed_at, *, $settings AS settings FROM figures;
