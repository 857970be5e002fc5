-- One row per user and song, artist, album or genre: when they first and last heard it. It covers
-- all of their listens, whatever `last_listens` is.
-- key: user_id, feature, value_id
WITH heard AS (
    SELECT
        user_id,
        value_key,
        min(listened_at) AS first_listened_at,
        max(listened_at) AS last_listened_at,
        min(local_time)::DATE AS first_day,
        max(local_time)::DATE AS last_day,
        sum(weight)::BIGINT AS listens,
        sum(ms_played::HUGEINT * weight) / 3600000 AS hours
    FROM (
        SELECT *, unnest([song_key, artist_key, album_key, genre_key]) AS value_key
        FROM tastedb_core.users
        JOIN tastedb_core.listens USING (user_key)
    )
    GROUP BY user_id, value_key
)
SELECT
    user_id,  -- The listener.
    feature::VARCHAR AS feature,  -- song, artist, album or genre.
    value_id,  -- The item's id.
    value,  -- Its name.
    artist,  -- The artist of a song or album.
    first_listened_at,  -- The start of their first listen, in UTC; null if none has a date.
    last_listened_at,  -- The start of their last listen, in UTC.
    first_day,  -- The local day of the first listen.
    last_day,  -- The local day of the last listen.
    listens,  -- Their listens, dated or not.
    hours  -- Hours of the listens whose length is known; null if none is.
FROM heard
JOIN tastedb_core.feature_values USING (value_key)
