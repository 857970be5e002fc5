-- Deletes a pull's copies of rows that are stored already, and ends the rows that it outdates.
-- inputs: unchanged_rows, outdated_rows
UPDATE $table SET ended_by = $load_id
WHERE rowid IN (SELECT place FROM outdated_rows WHERE part = $part);

DELETE FROM $table
WHERE load_id = $load_id AND rowid IN (SELECT place FROM unchanged_rows WHERE part = $part);
