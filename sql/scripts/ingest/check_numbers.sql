-- Whether all values of a column are whole numbers written as floats, and one that was rounded.
SELECT
    bool_and(if(suffix(id, '0'), regexp_full_match(id, '-?\d+(\.0+|,0)'), id = 'nan')) AND bool_or(id <> 'nan'),
    min(id) FILTER (CASE
        WHEN contains(id, '+') THEN regexp_full_match(id, '-?\d([.,]\d+)?[eE]\+\d+')
        WHEN suffix(id, '.0') OR suffix(id, ',0') THEN abs(try_cast(id[:-3] AS DOUBLE)) >= $exact_below
    END)
FROM (SELECT nullif(trim($column::VARCHAR), '') AS id FROM $distinct);
