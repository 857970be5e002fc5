-- The rows of `holdings`, without a `scope` column, so that one scope's step sees them all.
-- as: view
SELECT scope AS held_in, user_key, item_key
FROM tastedb_core.holdings
