-- One row per item whose mentions disagree, with what most likes, plays and rows of items say.
-- Duplicates have no vote. Of tags that tie the first in its table wins, and otherwise the smaller
-- text. Two things come before the votes: an alias's target names the artist, and a table of items
-- knows an item's artist and genre better than a play does.
-- key: item_key
WITH disputed AS (
    FROM tastedb_core.mention_items
    JOIN tastedb_core.disputed_items USING (item_key)
),
liked AS NOT MATERIALIZED (
    SELECT mention_key, user_key FROM tastedb_raw.likes SEMI JOIN disputed USING (mention_key)
    WHERE ended_by IS NULL
),
uses AS (
    SELECT mention_key, sum(votes) AS votes
    FROM (
        SELECT mention_key, 1 AS votes FROM liked ANTI JOIN tastedb_core.reloaded_users USING (user_key)
        UNION ALL
        SELECT mention_key, 1 FROM (SELECT DISTINCT * FROM liked JOIN tastedb_core.reloaded_users USING (user_key))
        UNION ALL
        SELECT mention_key, if(ended_by IS NULL, coalesce(weight, 1), 0)
        FROM (FROM tastedb_raw.plays SEMI JOIN disputed USING (mention_key))
        ANTI JOIN tastedb_core.duplicate_plays USING (play_id)
        UNION ALL
        SELECT mention_key, 1 FROM tastedb_core.descriptions SEMI JOIN disputed USING (mention_key)
    )
    GROUP BY mention_key
    HAVING sum(votes) > 0
),
weighed AS (
    SELECT disputed.*, uses.votes, listed.votes AS listed_votes, first_row
    FROM disputed
    JOIN uses USING (mention_key)
    LEFT JOIN tastedb_core.descriptions AS listed USING (mention_key)
),
spellings AS (
    SELECT
        item_key,
        spelling,
        is_merged,
        sum(votes) AS votes,
        min(mention_key) AS name_mention_key,
        arg_min(role, mention_key) AS name_role
    FROM weighed
    WHERE is_name_disputed AND spelling IS NOT NULL
    GROUP BY ALL
),
names AS (
    SELECT item_key, spelling, name_mention_key, name_role
    FROM spellings
    JOIN tastedb_raw.mentions ON mention_key = name_mention_key
    QUALIFY row_number() OVER (PARTITION BY item_key ORDER BY is_merged, votes DESC, CASE name_role
        WHEN 'artist' THEN artist WHEN 'album' THEN album WHEN 'song' THEN song WHEN 'item' THEN item
        WHEN 'genre' THEN genre ELSE album_artist
    END) = 1
),
tallies AS (
    SELECT
        item_key,
        link,
        linked_key,
        listed_votes IS NOT NULL AS is_described,
        is_merged,
        fsum(if(suffix(link, 'genre'), listed_votes, NULL)) AS tag_votes,
        min(if(link = 'own_genre', first_row, NULL)) AS first_tag_row,
        sum(votes) AS votes
    FROM (
        SELECT *, 'artist' AS link, artist_key AS linked_key FROM weighed
        UNION ALL SELECT *, 'album', album_key FROM weighed WHERE listed_votes IS NOT NULL
        UNION ALL SELECT *, if(is_subject, 'own_genre', 'usual_genre'), genre_key FROM weighed
    )
    WHERE linked_key IS NOT NULL
    GROUP BY ALL
),
winners AS (
    SELECT tallies.*
    FROM tallies
    JOIN tastedb_core.item_keys AS linked ON linked.item_key = linked_key
    QUALIFY row_number() OVER (
        PARTITION BY tallies.item_key, link
        ORDER BY is_described DESC, is_merged, coalesce(tag_votes, votes) DESC, first_tag_row, item_id
    ) = 1
),
links AS (
    SELECT
        item_key,
        min(linked_key) FILTER (link = 'artist') AS artist_key,
        min(linked_key) FILTER (link = 'album') AS album_key,
        min(linked_key) FILTER (link = 'own_genre') AS own_genre_key,
        min(linked_key) FILTER (link = 'usual_genre') AS usual_genre_key
    FROM winners
    GROUP BY item_key
)
FROM names FULL JOIN links USING (item_key)
