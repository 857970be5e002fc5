-- One row per scope and number of known items: how many users are exposed to the best guess, which is
-- the smallest collection with those items and the user's attributes.
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    known,  -- Items of a user that someone knows, from 1 to 5; null for all of them.
    array_to_string(attributes, ', ') AS attributes,  -- The attributes that are known as well: every stored one.
    users,  -- All the scope's users.
    at_worst,  -- Users whom their most telling items expose.
    worst_share,  -- Their share of the users.
    unproven,  -- Those of them who count as exposed because the search ran out of budget.
    random_share,  -- The share exposed by items drawn at random, as a mean over seeded draws.
    random_low,  -- The low end of its 95% interval.
    random_high,  -- The high end of that interval.
    lot_share  -- The share guessed right from random items if a tie is broken by lot.
FROM tastedb_core.exposure
