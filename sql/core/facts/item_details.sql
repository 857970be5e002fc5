-- One row per item, with a mention that has its shown name, and the items that it belongs to.
-- as: view
SELECT
    item_key,
    coalesce(verdict.named_by, agreed.named_by) AS named_by,
    coalesce(verdict.spelling, agreed.spelling) AS spelling,
    coalesce(verdict.artist_key, agreed.artist_key) AS artist_key,
    coalesce(verdict.album_key, agreed.album_key) AS album_key,
    coalesce(verdict.own_genre_key, agreed.own_genre_key) AS own_genre_key,
    coalesce(verdict.usual_genre_key, agreed.usual_genre_key) AS usual_genre_key
FROM tastedb_core.item_claims AS agreed
LEFT JOIN tastedb_core.verdicts AS verdict USING (item_key)
