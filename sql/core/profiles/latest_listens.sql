-- Each user's latest `last_listens` listens; no rows without that setting. Undated listens are the
-- oldest. Where the cut falls among rows with the same time, they are thinned evenly in id order.
-- per: user
WITH moments AS (
    SELECT
        user_key,
        listened_at,
        sum(weight) AS tied,
        sum(tied) OVER (PARTITION BY user_key ORDER BY listened_at DESC NULLS LAST) - tied AS later,
        least(tied, getvariable('last_listens') - later) AS kept
    FROM tastedb_core.listens
    WHERE getvariable('last_listens') IS NOT NULL
    GROUP BY user_key, listened_at
    QUALIFY kept > 0
),
running AS (
    SELECT
        listens.*,
        tied,
        kept,
        sum(weight) OVER (
            PARTITION BY listens.user_key, listens.listened_at
            ORDER BY song.id_order, album.id_order, artist.id_order, genre.id_order,
                has_time_of_day, ms_played, weight
            ROWS UNBOUNDED PRECEDING
        ) AS so_far
    FROM tastedb_core.listens AS listens
    JOIN moments ON moments.user_key = listens.user_key
        AND moments.listened_at IS NOT DISTINCT FROM listens.listened_at
    LEFT JOIN tastedb_core.items AS song ON song.item_key = listens.song_key
    LEFT JOIN tastedb_core.items AS album ON album.item_key = listens.album_key
    LEFT JOIN tastedb_core.items AS artist ON artist.item_key = listens.artist_key
    LEFT JOIN tastedb_core.items AS genre ON genre.item_key = listens.genre_key
),
thinned AS (
    -- The first so_far listens of a moment keep their share, rounded up.
    SELECT * EXCLUDE (tied, kept, so_far) REPLACE (
        ((so_far * kept + tied - 1) // tied - ((so_far - weight) * kept + tied - 1) // tied)::BIGINT
            AS weight
    )
    FROM running
)
-- The setting is tested again, so that without it no item is read.
FROM thinned WHERE weight > 0 AND getvariable('last_listens') IS NOT NULL ORDER BY user_key, listened_at
