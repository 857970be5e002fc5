-- Every loaded play, repeats included, with its format and the items that it counts for.
-- per: user
-- as: view
SELECT
    plays.* EXCLUDE (load_id, mention_key),
    format,
    keys.* EXCLUDE (mention_key, level),
    (ms_played IS NOT NULL)::TINYINT + (album_key IS NOT NULL)::TINYINT
        + (genre_key IS NOT NULL)::TINYINT AS fullness
FROM tastedb_raw.plays AS plays
JOIN tastedb_core.mention_keys AS keys USING (mention_key)
JOIN tastedb_raw.files AS files USING (file_id)
