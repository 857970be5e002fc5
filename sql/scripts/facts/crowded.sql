-- Hashes of the moments at which a user has several plays. Sorting finds them faster than grouping.
SELECT DISTINCT slot
FROM (
    SELECT hash(user_key, started_at) AS slot
    FROM stored_plays
    QUALIFY slot = lag(slot) OVER (ORDER BY slot)
)
