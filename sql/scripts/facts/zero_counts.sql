-- Adds the counts of 0, which are stored only to replace an earlier count.
-- inputs: duplicates
INSERT INTO duplicates
SELECT user_key, play_id, mention_key FROM ($plays) ANTI JOIN duplicates USING (play_id) WHERE weight = 0;
