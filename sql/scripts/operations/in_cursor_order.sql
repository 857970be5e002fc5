-- A pull's rows from the earliest to the latest, with `cells` for their columns.
SELECT $cells
FROM read_parquet($file, file_row_number = true)
ORDER BY $position NULLS FIRST, file_row_number
