-- One row per mention and artist that it credits, with that artist's id after aliases.
-- `stem` stands for the artist in the ids of songs and albums. Folded text has no capitals,
-- so the forms with AS and ID can be nobody's name.
WITH spelled AS (
    SELECT mention_key, 'artist' AS role, artist_id AS own_id, artist AS name, artist_folded AS folded
    FROM tastedb_raw.mentions
    WHERE artist_id IS NOT NULL OR artist IS NOT NULL
    UNION ALL
    SELECT mention_key, 'album_artist', NULL, album_artist, album_artist_folded
    FROM tastedb_raw.mentions
    WHERE album_artist IS NOT NULL
),
identified AS (
    SELECT
        spelled.*,
        coalesce(spelled.own_id, apart.artist_id, bearers.own_id, 'name:' || folded) AS item_id
    FROM spelled
    LEFT JOIN (FROM tastedb_raw.aliases WHERE target_id IS NULL) AS apart ON apart.artist = name
    LEFT JOIN tastedb_core.artist_bearers AS bearers ON bearers.name_id = 'name:' || folded
),
merged AS (
    SELECT
        identified.* REPLACE (coalesce(target_id, item_id) AS item_id),
        target_id IS NOT NULL AND target_id <> item_id AS is_merged
    FROM identified
    LEFT JOIN tastedb_core.artist_merges AS merges USING (item_id)
),
borne AS (
    SELECT own_id AS item_id, min(name_id) AS name_id FROM tastedb_core.artist_bearers GROUP BY own_id
)
SELECT
    mention_key,
    role,
    item_id,
    name,
    folded,
    is_merged,
    CASE
        WHEN starts_with(item_id, 'name:') THEN substr(item_id, 6)
        ELSE coalesce(substr(borne.name_id, 6), 'ID ' || item_id)
    END AS stem
FROM merged
LEFT JOIN borne USING (item_id)
