-- For each item of a scope in turn, the number of its genre from 1, or 0 without one.
SELECT if(genre_key IS NULL, 0, dense_rank() OVER (ORDER BY genre_key))::INTEGER AS genre
FROM tastedb_core.scope_items
JOIN tastedb_core.catalogue USING (item_key)
ORDER BY item;
