-- The release as likes to load. Users go by number, as a pseudonym would seed other draws each time.
-- inputs: release, pseudonyms, catalogue
SELECT holder AS user_id, item_id, genre
FROM release
JOIN pseudonyms ON pseudonym = user_id
LEFT JOIN catalogue USING (item_id)
