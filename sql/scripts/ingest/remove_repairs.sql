-- Deletes the aliases and exclusions that name something which only the orphaned mentions name.
-- inputs: orphans
CREATE TEMP TABLE gone AS
WITH named AS (
    SELECT mention_key, unnest([
        {level: 'artist', id: artist_id},
        {level: 'artist', id: 'name:' || artist_folded},
        {level: 'artist', id: 'name:' || artist_folded || ' AS ' || artist},
        {level: 'artist', id: 'name:' || album_artist_folded},
        {level: 'album', id: album_id},
        {level: 'album', id: 'name:' || album_folded},
        {level: 'album', id: 'name:' || coalesce(album_artist_folded, artist_folded) || '|' || album_folded},
        {level: 'song', id: song_id},
        {level: 'song', id: 'name:' || song_folded},
        {level: 'song', id: 'name:' || artist_folded || '|' || song_folded},
        {level: 'item', id: item_id},
        {level: 'item', id: 'name:' || item_folded},
        {level: 'genre', id: 'name:' || genre_folded},
        {level: 'genre', id: genre_folded}
    ], recursive := true)
    FROM tastedb_raw.mentions
    WHERE EXISTS (FROM orphans) AND (EXISTS (FROM tastedb_raw.aliases) OR EXISTS (FROM tastedb_raw.exclusions))
)
SELECT level, id
FROM named
SEMI JOIN (FROM named SEMI JOIN orphans USING (mention_key)) USING (level, id)
GROUP BY level, id
HAVING bool_and(mention_key IN (FROM orphans));

DELETE FROM tastedb_raw.exclusions AS excluded
WHERE EXISTS (
    FROM gone
    WHERE gone.level = excluded.level
        AND gone.id IN (item_id, 'name:' || artist_folded || '|' || substr(item_id, 6))
) OR 'name:' || artist_folded IN (SELECT id FROM gone WHERE level = 'artist');

CREATE TEMP VIEW gone_artists AS SELECT id FROM gone WHERE level = 'artist';

-- An alias that leads through such an artist now leads to the next one that stays.
UPDATE tastedb_raw.aliases AS aliases SET target = chain.target, target_id = chain.target_id
FROM (
    WITH RECURSIVE chain AS (
        FROM tastedb_raw.aliases WHERE artist_id IN (FROM gone_artists)
        UNION
        SELECT chain.artist, chain.artist_id, next.target, next.target_id
        FROM chain
        JOIN tastedb_raw.aliases AS next ON next.artist_id = chain.target_id
        WHERE chain.target_id IN (FROM gone_artists)
    )
    FROM chain WHERE target_id IS NOT NULL AND target_id NOT IN (FROM gone_artists)
) AS chain
WHERE aliases.target_id = chain.artist_id;

DELETE FROM tastedb_raw.aliases WHERE artist_id IN (FROM gone_artists) OR target_id IN (FROM gone_artists);
