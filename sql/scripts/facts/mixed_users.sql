-- The users who have plays in more than one format.
SELECT user_key
FROM (SELECT DISTINCT user_key, file_id FROM stored_plays)
JOIN formats USING (file_id)
GROUP BY user_key
HAVING min(format) < max(format)
