-- Adds the counts that a later load replaced, and the plays that one format recorded twice.
-- inputs: duplicates, slot_of, close_values
CREATE OR REPLACE TEMP TABLE suspects AS
WITH files AS (
    -- A pull stores only the rows that changed, so all those of one source count as one file.
    SELECT
        file_id,
        dense_rank() OVER (ORDER BY format)::INTEGER AS format,
        min(file_id) OVER (PARTITION BY coalesce(source_name, '#' || file_id)) AS origin,
        source_name IS NOT NULL AS is_pulled
    FROM tastedb_raw.files
    LEFT JOIN tastedb_raw.loads USING (load_id)
)
SELECT
    plays.* EXCLUDE (implausible_at, ended_by),
    songs.* EXCLUDE (mention_key, artist_key),
    files.* EXCLUDE (file_id),
    -- Services write 1 January 1970, give or take a time zone, for no date at all.
    coalesce(started_at, if(abs(epoch(implausible_at)) < 86400, NULL, implausible_at)) AS moment
FROM (FROM ($plays) SEMI JOIN close_values ON value = slot_of(user_key, started_at)) AS plays
JOIN ($songs) AS songs USING (mention_key)
JOIN files USING (file_id)
ANTI JOIN duplicates USING (play_id);

CREATE OR REPLACE TEMP TABLE suspects AS
FROM suspects
SEMI JOIN (SELECT user_key, item_key FROM suspects GROUP BY ALL HAVING count(*) > 1) USING (user_key, item_key);

-- A count replaces what other files say of the same row: the latest load's holds, and in one load
-- the largest. In that file, counts add up unless they have the same time of day. A count of 0
-- does not stand for plays that are loaded later.
INSERT INTO duplicates
WITH totals AS (
    SELECT user_key, row_key, moment, origin, load_id, sum(weight) AS total
    FROM suspects
    WHERE weight IS NOT NULL
    GROUP BY ALL
),
latest AS (
    SELECT user_key, row_key, moment, unnest(max({load_id: load_id, total: total, origin: origin}))
    FROM totals
    GROUP BY user_key, row_key, moment
)
SELECT play.user_key, play_id, mention_key
FROM suspects AS play
JOIN latest ON latest.user_key = play.user_key AND latest.row_key = play.row_key
    AND latest.moment IS NOT DISTINCT FROM play.moment
WHERE play.origin <> latest.origin AND (latest.total > 0 OR play.load_id <= latest.load_id)
UNION
SELECT user_key, play_id, mention_key
FROM suspects
WHERE weight IS NOT NULL AND (has_time_of_day OR is_pulled)
WINDOW same AS (
    PARTITION BY user_key, mention_key, moment, has_time_of_day, origin ORDER BY load_id DESC, weight DESC
)
QUALIFY load_id < first(load_id) OVER same OR has_time_of_day AND row_number() OVER same > 1;

DELETE FROM suspects WHERE weight IS NOT NULL OR play_id IN (SELECT play_id FROM duplicates);

-- Of plays with the same format, song and start, the longest is kept. Those without a time of day
-- are distinct within a file: the nth of a song on a date repeats only the nth in another file.
INSERT INTO duplicates
WITH numbered AS (
    SELECT *, 0 AS nth FROM suspects WHERE has_time_of_day
    UNION ALL
    SELECT *, row_number() OVER (
        PARTITION BY file_id, user_key, item_key, moment
        ORDER BY ms_played DESC, details DESC, is_private DESC, is_skipped, tie_breaker, row_key
    )
    FROM suspects
    WHERE NOT has_time_of_day
)
SELECT user_key, play_id, mention_key
FROM numbered
QUALIFY row_number() OVER (
    PARTITION BY user_key, item_key, moment, nth, if(has_time_of_day, format, NULL)
    ORDER BY ms_played DESC, details DESC, is_private DESC, is_skipped, tie_breaker, format, row_key
) > 1;

-- A double scrobble has no played time, and starts within a few seconds of the song's previous start.
-- A song that was skipped and then heard is none.
INSERT INTO duplicates
SELECT user_key, play_id, mention_key
FROM (FROM suspects ANTI JOIN duplicates USING (play_id) WHERE has_time_of_day)
WINDOW song AS (PARTITION BY user_key, item_key, format ORDER BY started_at)
QUALIFY ms_played IS NULL
    AND started_at <= lag(started_at) OVER song + to_seconds($seconds)
    AND (is_skipped OR NOT lag(is_skipped) OVER song);
