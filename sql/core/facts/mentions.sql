-- One row per mention that still counts.
-- as: view
FROM tastedb_raw.mentions ANTI JOIN tastedb_core.ended_mentions USING (mention_key)
