-- One row per artist that aliases merge into another, with the artist at the end of the chain.
-- key: item_id
WITH RECURSIVE links AS (
    SELECT
        coalesce(of_artist.own_id, aliases.artist_id) AS item_id,
        coalesce(of_target.own_id, aliases.target_id) AS target_id
    FROM tastedb_raw.aliases AS aliases
    LEFT JOIN tastedb_core.artist_ids_by_name AS of_artist ON of_artist.name_id = aliases.artist_id
    LEFT JOIN tastedb_core.artist_ids_by_name AS of_target ON of_target.name_id = aliases.target_id
    WHERE aliases.target_id IS NOT NULL
),
reached AS (
    SELECT item_id, target_id FROM links
    UNION
    SELECT reached.item_id, links.target_id
    FROM reached
    JOIN links ON links.item_id = reached.target_id
),
targets AS (
    SELECT *, target_id IN (SELECT item_id FROM links) AS is_merged_further FROM reached
)
-- A later load can close a chain into a ring, which then takes its smallest id.
SELECT item_id, first(target_id ORDER BY is_merged_further, target_id) AS target_id
FROM targets
GROUP BY item_id
