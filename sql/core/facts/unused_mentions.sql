-- The mentions that occur only in duplicate plays, counts of 0 and in nos, and so add no item.
WITH doubtful AS (
    SELECT mention_key FROM tastedb_core.duplicate_plays UNION SELECT mention_key FROM tastedb_raw.unlikes
),
uses AS (
    SELECT mention_key FROM tastedb_raw.likes SEMI JOIN doubtful USING (mention_key) WHERE ended_by IS NULL
    UNION
    SELECT mention_key FROM tastedb_core.descriptions SEMI JOIN doubtful USING (mention_key)
    UNION
    SELECT mention_key
    FROM (FROM tastedb_raw.plays SEMI JOIN doubtful USING (mention_key) WHERE ended_by IS NULL)
    ANTI JOIN tastedb_core.duplicate_plays USING (play_id)
)
FROM doubtful EXCEPT FROM uses
