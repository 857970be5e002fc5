-- One row per scope, with its kind (liked, streamed, window or own) and the level of its items.
-- as: view
FROM tastedb_core.built_in_scopes
UNION ALL
SELECT scope, 'own', level FROM tastedb_core.own_scopes
