-- One row: the share of likes whose item has a genre. It is stored, so that `status` reads no likes.
SELECT count(genre_key) / nullif(count(*), 0) AS genre_share
FROM tastedb_core.likes
JOIN tastedb_core.items USING (item_key)
