-- The most played values in each of a user's representative sets.
FROM main.supports
WHERE user_id = getvariable('user_id') AND is_representative
QUALIFY row_number() OVER (PARTITION BY feature ORDER BY -listens, value_id) <= $most
ORDER BY -listens, value_id
