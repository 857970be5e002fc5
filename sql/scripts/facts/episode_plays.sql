-- Adds the plays that another of the user's files marks as a podcast or an audiobook.
-- inputs: duplicates
INSERT INTO duplicates
SELECT user_key, play_id, mention_key
FROM ($plays)
SEMI JOIN (
    SELECT user_key, mention_key
    FROM tastedb_raw.episodes
    JOIN tastedb_raw.mentions ON title_hash = md5_number(lower(artist || chr(0) || song))
    WHERE ended_by IS NULL
) USING (user_key, mention_key);
