-- The built-in scopes, in the order in which they are shown. Each gives distinct pairs.

-- name: liked_artists
-- kind: liked
-- level: artist
SELECT user_key, item_key FROM tastedb_core.likes WHERE level = 'artist';

-- name: liked_albums
-- kind: liked
-- level: album
SELECT user_key, item_key FROM tastedb_core.likes WHERE level = 'album';

-- name: liked_songs
-- kind: liked
-- level: song
SELECT user_key, item_key FROM tastedb_core.likes WHERE level = 'song';

-- name: liked_items
-- kind: liked
-- level: item
SELECT user_key, item_key FROM tastedb_core.likes WHERE level = 'item';

-- name: streamed_artists
-- kind: streamed
-- level: artist
SELECT user_key, item_key FROM tastedb_core.heard_artists;

-- name: streamed_songs
-- kind: streamed
-- level: song
SELECT user_key, item_key FROM tastedb_core.heard_songs;

-- name: streamed_artists_day
-- title: streamed artists, last day
-- kind: window
-- level: artist
SELECT user_key, item_key FROM tastedb_core.heard_artists WHERE days_ago < 1;

-- name: streamed_artists_week
-- title: streamed artists, last week
-- kind: window
-- level: artist
SELECT user_key, item_key FROM tastedb_core.heard_artists WHERE days_ago < 7;

-- name: streamed_artists_month
-- title: streamed artists, last month
-- kind: window
-- level: artist
SELECT user_key, item_key FROM tastedb_core.heard_artists WHERE days_ago < 30;

-- name: streamed_artists_year
-- title: streamed artists, last year
-- kind: window
-- level: artist
SELECT user_key, item_key FROM tastedb_core.heard_artists WHERE days_ago < 365;
