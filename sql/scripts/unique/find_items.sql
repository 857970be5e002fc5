-- The items of a scope that each text may stand for. An id counts first, then the name as it is
-- shown, and last any spelling that was loaded for the item, folded as a load folds it.
WITH asked AS (
    SELECT unnest($texts::VARCHAR[]) AS text, unnest($folded::VARCHAR[]) AS folded
),

spellings AS (
    SELECT
        unnest([artist_folded, album_folded, song_folded, item_folded]) AS folded,
        unnest([keys.artist_key, keys.album_key, keys.song_key, keys.item_key]) AS item_key
    FROM tastedb_raw.mentions
    JOIN tastedb_core.mention_keys AS keys USING (mention_key)
    WHERE artist_folded IN (SELECT folded FROM asked) OR album_folded IN (SELECT folded FROM asked)
        OR song_folded IN (SELECT folded FROM asked) OR item_folded IN (SELECT folded FROM asked)
),

matches AS (
    SELECT text, item_key, 1 AS priority FROM asked JOIN tastedb_core.catalogue ON item_id = text
    UNION ALL
    SELECT text, item_key, 2 FROM asked JOIN tastedb_core.catalogue ON item_name = text
    UNION ALL
    SELECT text, item_key, 3 FROM asked JOIN spellings USING (folded)
    UNION ALL
    SELECT text, item_key, 3 FROM asked JOIN tastedb_core.items ON item_id = folded
    WHERE level = 'genre'
)

SELECT DISTINCT text, item_key, item_id, item_name, artist
FROM matches
SEMI JOIN (FROM tastedb_core.holdings WHERE scope = $scope) USING (item_key)
JOIN tastedb_core.catalogue USING (item_key)
QUALIFY priority = min(priority) OVER (PARTITION BY text)
ORDER BY item_id;
