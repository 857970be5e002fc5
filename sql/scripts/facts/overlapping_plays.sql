-- The plays that another format may also have recorded, numbered from 0, fullest record first.
-- A record of a private session comes before all, so that the play stays private.
-- inputs: duplicates
-- results: overlapping, loose_names
CREATE OR REPLACE TEMP TABLE mixed_plays AS
WITH mixed_users AS (
    SELECT user_key
    FROM (SELECT DISTINCT user_key, file_id FROM ($plays))
    JOIN tastedb_raw.files USING (file_id)
    GROUP BY user_key
    HAVING min(format) < max(format)
)
SELECT user_key, play_id, mention_key, started_at, ms_played, is_private, is_skipped, format
FROM ($plays)
SEMI JOIN mixed_users USING (user_key)
ANTI JOIN duplicates USING (play_id)
JOIN tastedb_raw.files USING (file_id)
WHERE has_time_of_day AND coalesce(weight, 1) = 1;

-- One service writes `title - radio edit`, and another `title (radio edit)`.
CREATE OR REPLACE TEMP MACRO squeezed(name) AS regexp_replace(name, '[-,"'' ()\[\]]', '', 'g');

-- Such as: title (feat. guest), title [2011 remaster], title - remastered 2011, title ft. guest.
CREATE OR REPLACE TEMP MACRO bare(title) AS regexp_replace(
    regexp_replace(
        title,
        ' ?[(\[](?:(?:feat|ft|featuring|with)\b|[^)\]]*\bremast)[^)\]]*[)\]]| - [^-(]*\bremast[^-(]*',
        '',
        'g'
    ),
    '(?: -)? (?:feat|ft|featuring)\b.*?( - | [(\[]|$)',
    '\1'
);

-- Each song as the formats agree on it: its bare title, and the artists of its credit.
CREATE OR REPLACE TEMP TABLE loose_names AS
SELECT
    songs.*,
    if(song_folded IS NULL, NULL, hash(md5_number(squeezed(bare(song_folded))))) AS title_key,
    squeezed(artist_folded) AS credit,
    list_transform(
        regexp_split_to_array(artist_folded, '[,;] ?| (?:[&/+x]|and|with|vs\.?) | \(?(?:feat|ft|featuring)\b\.? ?'),
        lambda artist: squeezed(artist)
    ) AS artists
FROM (FROM tastedb_raw.mentions SEMI JOIN mixed_plays USING (mention_key))
JOIN ($songs) AS songs USING (mention_key);

CREATE OR REPLACE TEMP TABLE overlapping AS
WITH titles AS (
    -- Rows that give a song by its id may lack the title, or spell it in their own way.
    SELECT user_key, item_key, coalesce(min(title_key), hash(item_key)) AS title_key
    FROM mixed_plays
    JOIN loose_names USING (mention_key)
    GROUP BY user_key, item_key
)
SELECT
    row_number() OVER (
        ORDER BY
            is_private DESC, details + (ms_played IS NOT NULL)::TINYINT DESC, ms_played DESC,
            is_skipped DESC, format, started_at, tie_breaker, row_key
    ) - 1 AS place,
    user_key,
    play_id,
    mention_key,
    titles.title_key,
    epoch_us(started_at) AS started_us,
    format
FROM mixed_plays
JOIN loose_names USING (mention_key)
JOIN titles USING (user_key, item_key);
