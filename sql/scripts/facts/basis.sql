-- A digest of all that decides the claims of the mentions up to `last_mention_key`.
-- While it holds, only later mentions need identifying.
WITH earlier AS NOT MATERIALIZED (
    FROM tastedb_raw.mentions WHERE mention_key <= getvariable('last_mention_key')
),
bearers AS NOT MATERIALIZED (
    SELECT own_id, substr(name_id, 6) AS folded, hash(md5_number(name_id), md5_number(own_id)) AS digest
    FROM tastedb_core.artist_bearers
),
digests (digest) AS (
    SELECT hash(md5_number(getvariable('code')), count(*)) FROM earlier
    UNION ALL SELECT hash(md5_number(aliases::VARCHAR)) FROM tastedb_raw.aliases AS aliases
    UNION ALL SELECT hash(md5_number(merges::VARCHAR)) FROM tastedb_core.artist_merges AS merges
    UNION ALL SELECT digest FROM earlier JOIN bearers ON own_id = artist_id
    UNION ALL SELECT digest FROM earlier JOIN bearers ON folded = artist_folded
    UNION ALL SELECT digest FROM earlier JOIN bearers ON folded = album_artist_folded
    -- An alias may lead to an artist whom no earlier mention names.
    UNION ALL SELECT digest FROM bearers JOIN tastedb_core.artist_merges ON own_id = target_id
    UNION ALL
    SELECT hash(mention_key) FROM tastedb_raw.descriptions
    WHERE mention_key <= getvariable('last_mention_key')
    -- Among namesakes, any new mention can change what an earlier one stands for.
    UNION ALL
    SELECT hash(max(mention_key)) FROM tastedb_raw.mentions WHERE EXISTS (FROM tastedb_core.namesakes)
)
SELECT sum(hash(digest)) FROM digests
