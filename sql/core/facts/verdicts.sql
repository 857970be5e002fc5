-- One row per item whose mentions disagree, with what most loaded rows say; a tie goes to the
-- smaller text. A lower `standing` wins outright: an alias's target names the artist, and a table
-- of items knows an item's artist and genre better than a play does.
WITH disputed AS (
    SELECT claims.*, is_respelled
    FROM tastedb_core.claims AS claims
    JOIN (FROM tastedb_core.item_claims WHERE is_respelled OR is_relinked) USING (item_key)
),
uses AS (
    SELECT mention_key, count(*) AS votes
    FROM (
        SELECT mention_key FROM tastedb_raw.likes
        UNION ALL SELECT mention_key FROM tastedb_raw.plays
        UNION ALL SELECT mention_key FROM tastedb_raw.descriptions
    )
    SEMI JOIN disputed USING (mention_key)
    GROUP BY mention_key
),
weighed AS (
    FROM disputed JOIN uses USING (mention_key)
),
spellings AS (
    SELECT
        item_key,
        spelling,
        is_merged AS standing,
        sum(votes) AS votes,
        min(mention_key::BIGINT * 8 + enum_code(role)) AS named_by
    FROM weighed
    WHERE is_respelled AND spelling IS NOT NULL
    GROUP BY ALL
),
names AS (
    SELECT item_key, spelling, named_by
    FROM spellings
    JOIN tastedb_raw.mentions ON mention_key = (named_by // 8)::INTEGER
    QUALIFY row_number() OVER (
        PARTITION BY item_key
        ORDER BY standing, votes DESC, [artist, album, song, item, genre, album_artist][named_by % 8 + 1]
    ) = 1
),
tallies AS (
    SELECT
        item_key,
        link,
        linked_key,
        is_merged::INTEGER + if(is_described, 0, 2) AS standing,
        sum(votes) AS votes
    FROM (
        SELECT *, 'artist' AS link, artist_key AS linked_key FROM weighed
        UNION ALL SELECT *, 'album', album_key FROM weighed WHERE is_described
        UNION ALL SELECT *, if(is_subject, 'own_genre', 'usual_genre'), genre_key FROM weighed
    )
    WHERE linked_key IS NOT NULL
    GROUP BY ALL
),
winners AS (
    SELECT tallies.*
    FROM tallies
    JOIN tastedb_core.item_keys AS linked ON linked.item_key = linked_key
    QUALIFY row_number() OVER (PARTITION BY tallies.item_key, link ORDER BY standing, votes DESC, item_id) = 1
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
