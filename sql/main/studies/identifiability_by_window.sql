-- One row per scope of artists: figure 6 of Matrosova et al. It counts only the users who are
-- present in every time window. Their rivals are still everyone in the scope.
-- key: scope
SELECT
    scope,  -- liked_artists, streamed_artists, or one of its time windows.
    count(*) AS users,  -- Users in the scope and in every window.
    count(*) FILTER (is_identifiable) AS identifiable,  -- Those whom their artists single out.
    identifiable / users AS share,  -- Their share.
    avg(greedy_size) AS mean_greedy_size,  -- Mean number of artists in their greedy fingerprints.
    median(greedy_size) AS median_greedy_size  -- The median.
FROM tastedb_core.identifiability
SEMI JOIN tastedb_core.in_every_window USING (user_key)
WHERE scope IN (SELECT scope FROM tastedb_core.built_in_scopes WHERE level = 'artist')
GROUP BY scope
