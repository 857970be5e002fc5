-- What users like or have streamed. It has no `scope` column, so one scope's step sees all of it.
-- as: view
SELECT scope AS held_in, user_key, item_key
FROM tastedb_core.holdings
WHERE scope IN (SELECT scope FROM tastedb_core.scopes WHERE kind IN ('liked', 'streamed'))
