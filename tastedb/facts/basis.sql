-- A digest of all that decides the claims of the mentions up to `last_mention_key`.
-- While it holds, only later mentions need identifying.
WITH earlier AS NOT MATERIALIZED (
    FROM tastedb_raw.mentions WHERE mention_key <= getvariable('last_mention_key')
)
SELECT md5([
    getvariable('code'),
    (SELECT count(*) FROM earlier)::VARCHAR,
    (SELECT sum(hash(hash(artist, artist_id, target_id))) FROM tastedb_raw.aliases)::VARCHAR,
    (SELECT sum(hash(hash(item_id, target_id))) FROM tastedb_core.artist_merges)::VARCHAR,
    (
        SELECT sum(hash(hash(name_id, own_id)))
        FROM tastedb_core.artist_bearers
        WHERE own_id IN (SELECT artist_id FROM earlier)
            OR substr(name_id, 6) IN (SELECT artist_folded FROM earlier)
            OR substr(name_id, 6) IN (SELECT album_artist_folded FROM earlier)
            OR EXISTS (FROM tastedb_raw.aliases)
    )::VARCHAR,
    (
        SELECT sum(hash(mention_key)) FROM tastedb_raw.descriptions
        WHERE mention_key <= getvariable('last_mention_key')
    )::VARCHAR,
    -- Among namesakes, any new mention can change what an earlier one stands for.
    (SELECT max(mention_key) FROM tastedb_raw.mentions WHERE EXISTS (FROM tastedb_core.namesakes))::VARCHAR
]::VARCHAR)
