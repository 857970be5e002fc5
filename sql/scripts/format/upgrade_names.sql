-- Folds the names of format 1 again, since format 2 also unifies punctuation.
-- inputs: unify_punctuation
CREATE TEMP MACRO refolded(name) AS if(regexp_matches(name, $not_plain), unify_punctuation(name), name);

-- After AS comes the exact spelling of an artist that is kept apart.
CREATE TEMP MACRO refolded_id(id) AS if(
    starts_with(id, 'name:'),
    'name:' || refolded(split_part(substr(id, 6), ' AS ', 1)) || regexp_extract(id, '(?s) AS .*'),
    id
);

UPDATE tastedb_raw.mentions SET
    artist_folded = refolded(artist_folded),
    album_folded = refolded(album_folded),
    album_artist_folded = refolded(album_artist_folded),
    song_folded = refolded(song_folded),
    item_folded = refolded(item_folded),
    genre_folded = refolded(genre_folded)
WHERE regexp_matches(concat(artist, album, album_artist, song, item, genre), $not_plain);

UPDATE tastedb_raw.aliases SET artist_id = refolded_id(artist_id), target_id = refolded_id(target_id);
UPDATE tastedb_raw.exclusions SET item_id = refolded_id(item_id), artist_folded = refolded(artist_folded);
