-- A scope whose query has failed keeps its earlier pairs, less those of users and items now gone.
DELETE FROM $table
WHERE user_key NOT IN (SELECT user_key FROM tastedb_core.users)
    OR item_key NOT IN (SELECT item_key FROM tastedb_core.items);
