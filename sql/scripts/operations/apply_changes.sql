-- Deletes a pull's copies of rows that are stored already, and ends the rows that it outdates.
-- inputs: changed_rows
UPDATE $table SET ended_by = $load_id
WHERE load_id < $load_id AND rowid IN (SELECT place FROM changed_rows WHERE part = $part);

DELETE FROM $table
WHERE load_id = $load_id AND rowid NOT IN (SELECT place FROM changed_rows WHERE part = $part);
