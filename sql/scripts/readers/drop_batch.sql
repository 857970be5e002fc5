-- inputs: read_batch, read_rows, lookup
DROP VIEW read_batch;
DROP TABLE IF EXISTS temp.read_rows;
DROP TABLE IF EXISTS temp.lookup;
