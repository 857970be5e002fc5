-- The earlier load with this digest, unless a later one has overruled some of it.
WITH effects AS (
    SELECT
        *,
        load_id IN (SELECT load_id FROM tastedb_raw.files WHERE kind = 'likes') AS has_likes,
        load_id IN (SELECT load_id FROM tastedb_raw.zones) AS has_zones
    FROM tastedb_raw.loads
)
SELECT load_id, rows_read, (
    SELECT map(list(reason), list(total))
    FROM (
        SELECT reason, sum(row_count) AS total FROM tastedb_raw.set_aside
        WHERE load_id = same.load_id GROUP BY reason
    )
)
FROM effects AS same
WHERE $digest IN (source_digest, content_digest) AND NOT EXISTS (
    FROM effects AS later
    WHERE later.load_id > same.load_id AND (
        same.has_likes AND later.has_likes AND (same.is_replacing OR later.is_replacing)
        OR same.has_zones AND later.has_zones
    )
)
LIMIT 1;
