-- One row per scope and genre: figure 2 of Matrosova et al. Items without a genre are left out.
-- key: scope, genre
SELECT
    scope,  -- Which set of items stands for a user, such as liked_artists.
    genre,  -- The genre's name.
    count(*) AS items,  -- Items of this genre.
    sum(fans)::BIGINT AS likes,  -- Pairs of a user and one of those items.
    likes / sum(likes) OVER (PARTITION BY scope) AS share,  -- Their share of those with a genre.
    max(fans) AS max_fans  -- Fans of the genre's most popular item.
FROM tastedb_core.scope_items
JOIN tastedb_core.catalogue USING (item_key)
WHERE genre IS NOT NULL
GROUP BY scope, genre
