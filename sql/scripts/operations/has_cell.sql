-- Whether any cell of a table, read as text, is one of these values.
SELECT EXISTS (FROM $table WHERE list_has_any([UNPACK(COLUMNS(*)::VARCHAR)], $values));
