-- The elements of the list at a JSON pointer. Last.fm gives a list of one as that element alone.
SELECT unnest(CASE WHEN starts_with(list, '{') THEN [list] ELSE list -> '$[*]' END) AS json
FROM (SELECT json -> $pointer AS list FROM $documents)
