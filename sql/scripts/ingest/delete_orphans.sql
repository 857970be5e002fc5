-- Deletes the users and mentions that no fact refers to.
-- inputs: orphans
DELETE FROM tastedb_raw.mentions WHERE mention_key IN (FROM orphans);

DELETE FROM tastedb_raw.users WHERE user_key NOT IN (
    SELECT user_key FROM tastedb_raw.likes
    UNION SELECT user_key FROM tastedb_raw.unlikes
    UNION SELECT user_key FROM tastedb_raw.plays
    UNION SELECT user_key FROM tastedb_raw.episodes
    UNION SELECT user_key FROM tastedb_raw.zones
    UNION SELECT user_key FROM tastedb_raw.attributes
);

DELETE FROM tastedb_raw.replacements WHERE user_key NOT IN (SELECT user_key FROM tastedb_raw.users);
