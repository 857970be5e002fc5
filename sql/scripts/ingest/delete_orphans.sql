-- Deletes the users and mentions that no fact refers to.
DELETE FROM tastedb_raw.users WHERE user_key NOT IN (
    SELECT user_key FROM tastedb_raw.likes
    UNION SELECT user_key FROM tastedb_raw.plays
    UNION SELECT user_key FROM tastedb_raw.zones
);

DELETE FROM tastedb_raw.replacements WHERE user_key NOT IN (SELECT user_key FROM tastedb_raw.users);

DELETE FROM tastedb_raw.mentions WHERE mention_key NOT IN (
    SELECT mention_key FROM tastedb_raw.likes
    UNION SELECT mention_key FROM tastedb_raw.plays
    UNION SELECT mention_key FROM tastedb_raw.descriptions
);
