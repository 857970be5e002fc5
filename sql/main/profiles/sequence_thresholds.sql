-- One row per user and feature that was mined for `frequent_sequences`.
-- key: user_id, feature
SELECT
    user_id,  -- The listener.
    feature,  -- song, artist, album or genre.
    minsup,  -- The least support of the patterns kept. All closed patterns with as much are there.
    is_raised  -- Whether that is above the setting, because gapped mining ran past its budget.
FROM tastedb_core.minsups AS minsups
JOIN tastedb_core.users AS users USING (user_key)
