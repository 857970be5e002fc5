-- The users who have plays in more than one format.
SELECT user_key
FROM stored_plays
GROUP BY user_key
HAVING min(hash(format)) < max(hash(format))
