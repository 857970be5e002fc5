-- An expression: the cell, or null if a later row with the same `key` has a value there.
CASE WHEN $position IS NOT DISTINCT FROM
    max($position) FILTER (trim($cell::VARCHAR) <> '') OVER (PARTITION BY $key)
THEN $cell END
