-- The earlier load with this digest, unless a later one may have overruled some of it.
WITH effects AS (
    SELECT
        *,
        load_id IN (SELECT load_id FROM tastedb_raw.files WHERE kind = 'likes') AS has_likes,
        is_replacing OR load_id IN (SELECT load_id FROM tastedb_raw.unlikes) AS ends_likes,
        load_id IN (SELECT load_id FROM tastedb_raw.zones UNION SELECT load_id FROM tastedb_raw.attributes)
            AS has_users,
        load_id IN (
            SELECT load_id FROM tastedb_raw.likes WHERE weight IS NOT NULL
            UNION SELECT load_id FROM tastedb_raw.plays WHERE weight IS NOT NULL
        ) AS has_weights
    FROM tastedb_raw.loads
)
SELECT load_id, rows_read
FROM effects AS same
WHERE $digest IN (source_digest, content_digest) AND reader_version = $reader_version AND NOT EXISTS (
    FROM effects AS later
    WHERE later.load_id > same.load_id AND (
        same.has_likes AND later.has_likes AND (same.ends_likes OR later.ends_likes)
        OR same.has_users AND later.has_users
        OR same.has_weights AND later.has_weights
    )
)
LIMIT 1;
