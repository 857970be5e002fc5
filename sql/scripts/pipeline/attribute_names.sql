SELECT DISTINCT attribute FROM tastedb_raw.attributes WHERE ended_by IS NULL ORDER BY attribute
