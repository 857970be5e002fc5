-- The mentions that a like may be of, and whether their item has several such spellings.
WITH described_and_liked AS (
    SELECT mention_key FROM tastedb_raw.likes SEMI JOIN tastedb_raw.descriptions USING (mention_key)
),
only_described AS (
    SELECT mention_key FROM tastedb_raw.descriptions EXCEPT FROM described_and_liked
)
SELECT
    mention_key,
    level::ENUM('artist', 'album', 'song', 'item') AS level,
    item_key,
    count(*) OVER (PARTITION BY item_key) > 1 AS has_spellings
FROM tastedb_core.mention_keys
ANTI JOIN only_described USING (mention_key)
WHERE NOT is_excluded AND EXISTS (FROM tastedb_raw.likes)
