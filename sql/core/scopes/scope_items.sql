-- One row per scope and item: its fans, its popularity bin, and its number for the kernels.
-- Items are numbered from 0, fewest fans first and then by id, which is how ties are broken.
-- key: scope, item_key
-- per: scope
WITH fans AS (
    SELECT item_key, count(*)::INTEGER AS fans
    FROM tastedb_core.holdings
    GROUP BY item_key
),

likes_by_fans AS (
    SELECT fans, sum(fans) AS likes
    FROM fans
    GROUP BY fans
),

bins AS (
    SELECT
        fans,
        sum(likes) OVER (ORDER BY fans DESC) - likes AS likes_above,
        getvariable('bins') * likes_above // sum(likes) OVER () AS bin
    FROM likes_by_fans
)

SELECT
    item_key,
    (row_number() OVER (ORDER BY fans, items.id_order) - 1)::INTEGER AS item,
    fans,
    bin::INTEGER AS bin
FROM fans
JOIN bins USING (fans)
JOIN tastedb_core.catalogue AS items USING (item_key)
