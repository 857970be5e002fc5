-- One row per scope and each of the 20 items that help to single out most users, two at least.
-- key: scope, rank
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    rank,  -- From 1, by singled_out and then fewest fans.
    item_id,  -- The item's id.
    item_name,  -- The item's name.
    artist,  -- The name of the item's artist.
    users AS singled_out,  -- Users in whose minimum fingerprint it stands.
    fans  -- Users who hold the item.
FROM tastedb_core.telling_items
JOIN tastedb_core.catalogue USING (item_key)
