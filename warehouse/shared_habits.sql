-- Runs of artists that are a habit for the most listeners.
SELECT array_to_string(sequence, ' > ') AS artists, count(*) AS listeners
FROM frequent_sequences
WHERE feature = 'artist' AND len(sequence) > 1
GROUP BY value_ids, sequence
ORDER BY listeners DESC, artists
LIMIT 20;
