-- Plays of one user and song in two formats that start within 90 s, nearest first.
-- Joining neighbouring 90 s spans keeps a song on repeat from meeting all its other plays.
-- inputs: overlapping, loose_names
WITH bits AS (
    SELECT format, 1::BIGINT << (row_number() OVER (ORDER BY format) - 1) AS format_bit
    FROM (SELECT DISTINCT format FROM overlapping)
),
spanned AS (
    SELECT *, started_us // 90_000_000 AS span FROM overlapping JOIN bits USING (format)
)
SELECT one.place AS one, other.place AS other, one.format_bit AS one_bit, other.format_bit AS other_bit
FROM (SELECT * REPLACE (unnest([span - 1, span, span + 1]) AS span) FROM spanned) AS one
JOIN spanned AS other USING (user_key, title_key, span)
JOIN loose_names AS ours ON ours.mention_key = one.mention_key
JOIN loose_names AS theirs ON theirs.mention_key = other.mention_key
WHERE one.format_bit < other.format_bit AND abs(one.started_us - other.started_us) <= 90_000_000
    AND CASE
        WHEN ours.item_key = theirs.item_key OR ours.artist_key = theirs.artist_key THEN true
        WHEN ours.credit = theirs.credit OR list_has_any(ours.artists, theirs.artists) THEN true
        -- This format deletes commas, so nothing shows where the first artist of a credit ends.
        WHEN one.format = 'lastfm_benjaminbenben' THEN starts_with(ours.credit, theirs.artists[1])
        WHEN other.format = 'lastfm_benjaminbenben' THEN starts_with(theirs.credit, ours.artists[1])
    END
ORDER BY abs(one.started_us - other.started_us), one.started_us, other.started_us, one_bit, other_bit, 1, 2
