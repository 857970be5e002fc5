-- One row per mention that may be liked, and whether other such mentions name the same item.
WITH described_and_liked AS (
    SELECT mention_key FROM tastedb_raw.likes SEMI JOIN tastedb_core.descriptions USING (mention_key)
),
only_described AS (
    FROM tastedb_core.descriptions ANTI JOIN described_and_liked USING (mention_key)
),
liked AS (
    SELECT mention_key, level::VARCHAR::tastedb_core."level" AS level, item_key, row_key
    FROM tastedb_core.mention_keys
    ANTI JOIN only_described USING (mention_key)
    WHERE NOT is_excluded AND EXISTS (FROM tastedb_raw.likes)
)
SELECT *, item_key IN (SELECT item_key FROM liked GROUP BY item_key HAVING count(*) > 1) AS has_spellings
FROM liked
