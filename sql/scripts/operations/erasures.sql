-- Text that changes whenever a user is forgotten, and differs between warehouses.
SELECT md5(salt || ' erasures') || ':' || (SELECT count(*) FROM tastedb_raw.forgotten)
FROM tastedb_raw.meta;
