-- One row per segment: listeners with similar entropies, found by k-means, and their centroid.
-- key: segment
SELECT
    segment,  -- Numbered by size, 1 the largest.
    users,  -- Members.
    users / sum(users) OVER () AS share,  -- Their share of the users in any segment.
    song_entropy,  -- Mean song entropy of the members who have one.
    artist_entropy,  -- Mean artist entropy of the members who have one.
    album_entropy,  -- Mean album entropy of the members who have one.
    genre_entropy,  -- Mean genre entropy of the members who have one.
    weekday_entropy,  -- Mean weekday entropy of the members who have one.
    time_slot_entropy  -- Mean time slot entropy of the members who have one.
FROM tastedb_core.centroids
