-- A user's values, grouped by feature and number of listens. `last` is the rank of a group's last.
SELECT
    feature,
    listens,
    bool_or(is_representative) AS is_kept,
    count(*) AS width,
    sum(width) OVER (PARTITION BY feature ORDER BY listens DESC) AS last,
    sum(support) AS support
FROM main.supports
WHERE user_id = getvariable('user_id')
GROUP BY feature, listens
ORDER BY listens DESC
