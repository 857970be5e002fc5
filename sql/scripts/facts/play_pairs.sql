-- Plays of one user and song in two formats that start within 90 s, nearest first.
-- Joining neighbouring 90 s spans keeps a song on repeat from meeting all its other plays.
-- inputs: overlapping
WITH bits AS (
    SELECT format, 1::BIGINT << (row_number() OVER (ORDER BY format) - 1) AS format_bit
    FROM (SELECT DISTINCT format FROM overlapping)
),
spanned AS (
    SELECT *, started_us // 90_000_000 AS span FROM overlapping JOIN bits USING (format)
)
SELECT one.place AS one, other.place AS other, one.format_bit AS one_bit, other.format_bit AS other_bit
FROM (SELECT * REPLACE (unnest([span - 1, span, span + 1]) AS span) FROM spanned) AS one
JOIN spanned AS other USING (user_key, item_key, span)
WHERE one.format_bit < other.format_bit AND abs(one.started_us - other.started_us) <= 90_000_000
ORDER BY abs(one.started_us - other.started_us), one.started_us, other.started_us, one_bit, other_bit
