-- One row per local day with listens.
-- key: day
SELECT
    local_time::DATE AS day,  -- The day, in each listener's own time zone.
    sum(weight)::BIGINT AS listens,  -- Listens.
    count(DISTINCT user_key) AS listeners,  -- Users who listened.
    count(DISTINCT artist_key) AS artists,  -- Distinct artists heard.
    sum(ms_played::HUGEINT * weight) / 3600000 AS hours  -- Hours of the listens whose length is known.
FROM tastedb_core.listens
WHERE local_time IS NOT NULL
GROUP BY day
