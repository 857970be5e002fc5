-- One row per mention that is in a table of items. Loading a table again adds no votes.
-- key: mention_key
SELECT mention_key, max(votes) AS votes, min(first_row) AS first_row
FROM tastedb_raw.descriptions
WHERE ended_by IS NULL
GROUP BY mention_key
