-- The number of likes and plays, and of the ids and names of users and items.
SELECT
    (SELECT count(*) FROM tastedb_core.likes) + (SELECT count(*) FROM tastedb_core.plays),
    (SELECT count(*) FROM tastedb_core.users) + 3 * (SELECT count(*) FROM tastedb_core.items);
