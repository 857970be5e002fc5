-- 'dmy' or 'mdy' if a number over 12 shows which is the day. In 21-03-04 it may be the year.
SELECT CASE sign(bool_or(whole(part.first) > 12)::INT - bool_or(whole(part.second) > 12)::INT)
    WHEN 1 THEN 'dmy' WHEN -1 THEN 'mdy'
END
FROM (
    SELECT regexp_extract(
        time::VARCHAR, '^\D*(\d\d?)[-/. ]+(\d\d?)(?:[-/. ]+\d{4}|[/.]\d\d)', ['first', 'second']
    ) AS part
    FROM ($rows)
)
