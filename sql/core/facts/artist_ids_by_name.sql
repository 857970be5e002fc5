-- One row per artist name that has exactly one id. Used to match a name without an id to that
-- artist, so it is left empty if every row has ids and there is no alias.
-- key: name_id
SELECT 'name:' || artist_folded AS name_id, min(artist_id) AS own_id
FROM tastedb_core.mentions
WHERE artist_id IS NOT NULL AND artist_folded IS NOT NULL AND (
    EXISTS (FROM tastedb_raw.aliases) OR EXISTS (
        FROM tastedb_core.mentions
        WHERE artist_id IS NULL AND artist IS NOT NULL OR album_artist IS NOT NULL
            OR album_id IS NULL AND album IS NOT NULL OR song_id IS NULL AND song IS NOT NULL
    )
)
GROUP BY artist_folded
HAVING min(artist_id) = max(artist_id)
