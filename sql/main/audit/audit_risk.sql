-- One row per scope and number of known items from 1 to 5: how many users they single out.
-- key: scope, known
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    known,  -- Items of a user that someone knows.
    sum(users)::BIGINT AS users,  -- All the scope's users.
    sum(at_random)::BIGINT AS at_random,  -- Users singled out by so many of their items, drawn at random.
    sum(at_worst)::BIGINT AS at_worst,  -- Users singled out by so many of their items, the most telling.
    sum(at_random) / sum(users) AS random_share,  -- at_random as a share of the users.
    sum(at_worst) / sum(users) AS worst_share  -- at_worst as a share of the users.
FROM tastedb_core.risks
GROUP BY scope, known
