SELECT (SELECT count(*) FROM tastedb_core.likes) + (SELECT count(*) FROM tastedb_core.plays);
