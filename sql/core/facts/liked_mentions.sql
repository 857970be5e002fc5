-- The mentions that a like may be of, and whether their item has several such spellings.
WITH described_and_liked AS (
    SELECT mention_key FROM tastedb_raw.likes SEMI JOIN tastedb_raw.descriptions USING (mention_key)
),
only_described AS (
    FROM tastedb_raw.descriptions ANTI JOIN described_and_liked USING (mention_key)
),
liked AS (
    SELECT mention_key, level::VARCHAR::ENUM('artist', 'album', 'song', 'item') AS level, item_key
    FROM tastedb_core.mention_keys
    ANTI JOIN only_described USING (mention_key)
    WHERE NOT is_excluded AND EXISTS (FROM tastedb_raw.likes)
)
SELECT *, item_key IN (SELECT item_key FROM liked GROUP BY item_key HAVING count(*) > 1) AS has_spellings
FROM liked
