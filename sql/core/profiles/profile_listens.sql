-- The listens that profiles are made from. Only steps may read this view: other programs have no
-- value for the setting.
-- per: user
-- as: view
FROM tastedb_core.listens WHERE getvariable('last_listens') IS NULL
UNION ALL BY NAME
FROM tastedb_core.latest_listens
