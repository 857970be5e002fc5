-- The songs that come next in a user's frequent sequences, the best supported first.
WITH steps AS (
    SELECT unnest(value_keys[:-2]) AS item_key, unnest(value_keys[2:]) AS next_key, support
    FROM tastedb_core.sequences
    WHERE user_key = $user_key AND feature = 'song'
)

SELECT steps.item_key, next_key, max(support) AS support
FROM steps
JOIN tastedb_core.items ON items.item_key = next_key
GROUP BY steps.item_key, next_key, id_order
ORDER BY 3 DESC, id_order
