-- Stores the rows of tables of items, and gives how many tell anything new.
-- inputs: described
INSERT INTO tastedb_raw.descriptions
SELECT $load_id, mention_key, if(genre IS NULL, 1, votes), first_row, NULL
FROM described
JOIN tastedb_raw.mentions USING (mention_key);

SELECT coalesce(sum(new_rows), 0)::BIGINT
FROM (
    SELECT least(
        any_value(row_count),
        ceil(max(stored.votes) - coalesce(max(stored.votes) FILTER (load_id < $load_id), 0))
    ) AS new_rows
    FROM tastedb_raw.descriptions AS stored
    JOIN described USING (mention_key)
    WHERE ended_by IS NULL
    GROUP BY mention_key
);
