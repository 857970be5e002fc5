-- Every loaded play, with all that decides whether it repeats another and which is kept.
SELECT
    plays.*,
    item_key,
    format,
    (ms_played IS NOT NULL)::TINYINT + (album_key IS NOT NULL)::TINYINT
        + (genre_key IS NOT NULL)::TINYINT AS fullness,
    tie_breaker
FROM tastedb_raw.plays AS plays
JOIN tastedb_core.mention_keys USING (mention_key)
JOIN tastedb_raw.files USING (file_id)
