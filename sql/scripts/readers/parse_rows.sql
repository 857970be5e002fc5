-- results: read_rows, read_batch
CREATE OR REPLACE TEMP TABLE read_rows AS $rows;
CREATE OR REPLACE TEMP VIEW read_batch AS
SELECT COLUMNS(lambda name: name <> 'lacks_zone'), rowid + 1 AS row_number FROM read_rows;
