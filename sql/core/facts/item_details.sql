-- One row per item: the mention and column that hold its shown name, and the items that it belongs to.
-- as: view
SELECT
    item_key,
    coalesce(majority.name_mention_key, agreed.name_mention_key) AS name_mention_key,
    coalesce(majority.name_role, agreed.name_role) AS name_role,
    coalesce(majority.spelling, agreed.spelling) AS spelling,
    coalesce(majority.artist_key, agreed.artist_key) AS artist_key,
    coalesce(majority.album_key, agreed.album_key) AS album_key,
    coalesce(majority.own_genre_key, agreed.own_genre_key) AS own_genre_key,
    coalesce(majority.usual_genre_key, agreed.usual_genre_key) AS usual_genre_key
FROM tastedb_core.item_values AS agreed
LEFT JOIN tastedb_core.majority_values AS majority USING (item_key)
