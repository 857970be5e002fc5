-- The decimal mark that a column's first numbers show, if they show one, and whether some are
-- whole. 1,5 and 1.234.567 both show a comma.
WITH numbers AS (
    SELECT trim($column::VARCHAR) AS text FROM ($rows) LIMIT 100000
),
shown AS (
    SELECT text, CASE
        WHEN regexp_matches(text, '\.(\d\d?|\d{4,})$|^-?(0|\d{4,})\.|,\d+[,.]\d') THEN '.'
        WHEN regexp_matches(text, ',(\d\d?|\d{4,})$|^-?(0|\d{4,}),|\.\d+[,.]\d') THEN ','
    END AS mark
    FROM numbers
)
SELECT CASE WHEN min(mark) = max(mark) THEN min(mark) END, bool_or(regexp_full_match(text, '\d+'))
FROM shown
