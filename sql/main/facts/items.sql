-- One row per artist, album, song or other item.
-- key: level, item_id
SELECT
    level,  -- artist, album, song, or item for anything else.
    item_id,  -- The source's own id, else name: and the folded name.
    item_name,  -- The commonest spelling; the id for an item that has no name.
    artist,  -- The name of the item's artist.
    genre  -- The item's own genre, else the commonest on its songs, else its artist's.
FROM tastedb_core.items
WHERE level <> 'genre'
