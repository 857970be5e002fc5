-- A scope's items, with their numbers. Genres are numbered from 0 by id.
-- results: catalogue
CREATE TEMP TABLE catalogue AS
SELECT
    scope_items.item_key,
    item.item_id,
    item.item_name,
    fans,
    bin = 0 AS is_mainstream,
    genre.item_id AS genre_id,
    genre.item_name AS genre,
    if(genre.item_id IS NULL, -1, dense_rank() OVER (ORDER BY genre.id_order NULLS LAST) - 1) AS genre_number,
    scope_items.item AS number
FROM tastedb_core.scope_items
JOIN tastedb_core.catalogue AS item USING (item_key)
LEFT JOIN tastedb_core.catalogue AS genre ON genre.item_key = item.genre_key
WHERE scope = $scope;
