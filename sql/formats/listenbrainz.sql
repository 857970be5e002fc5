-- ListenBrainz's export, its main dump, and pages of its API. `duration_ms` is a track's length.
-- Its importer copies `ms_played` from a Spotify history, and takes the end of the play for the time.
-- listens: has user_id, timestamp, track_metadata
-- listens: has user_name, track_metadata; lacks user_id; named \.listens$; users user_name
-- listens: has listened_at, track_metadata
-- listens: has payload.listens; rows payload.listens
SELECT
    coalesce(
        "track_metadata.additional_info.artist_names.0",
        "track_metadata.mbid_mapping.artists.0.artist_credit_name",
        "track_metadata.artist_name"
    ) AS artist,
    "track_metadata.release_name" AS album,
    "track_metadata.additional_info.release_artist_names.0" AS album_artist,
    "track_metadata.track_name" AS song,
    coalesce("listened_at"::VARCHAR, "timestamp"::VARCHAR) AS time,
    CASE WHEN "track_metadata.additional_info.submission_client" = 'ListenBrainz Archive Importer'
        THEN try_cast("track_metadata.additional_info.ms_played" AS DOUBLE)
    END AS ms_played,
    ms_played AS ms_before_time,
    CASE WHEN ms_played > 0 THEN from_epoch(try_cast("listened_at" AS DOUBLE)) END AS former_time
FROM records;

-- lookup: has listened_at, track_metadata
SELECT
    coalesce(
        "track_metadata.additional_info.artist_names.0",
        "track_metadata.mbid_mapping.artists.0.artist_credit_name",
        "track_metadata.artist_name"
    ) AS artist,
    "track_metadata.track_name" AS song,
    unnest([
        "recording_msid",
        "track_metadata.recording_msid",
        "track_metadata.additional_info.recording_msid",
        "track_metadata.additional_info.recording_mbid",
        "track_metadata.mbid_mapping.recording_mbid"
    ]) AS id
FROM records;

-- Loves (1) and hates (-1). The export gives only a recording's ids, so its listens supply the names.
-- likes: has score, created, recording_msid; lacks track_metadata; needs its recordings are named only in the listens, so load the whole export
-- likes: has score, created, recording_msid
-- likes: has feedback.score; rows feedback
WITH feedback AS (
    SELECT
        "track_metadata.artist_name" AS artist,
        "track_metadata.track_name" AS song,
        "created" AS time,
        try_cast("score" AS INTEGER) AS score,
        "recording_msid" AS msid,
        "recording_mbid" AS mbid,
        row_number() OVER () AS place
    FROM records
),
spellings AS (
    SELECT id, artist, song, count(*) AS listens
    FROM lookup
    WHERE id IN (SELECT unnest([msid, mbid]) FROM feedback)
    GROUP BY ALL
),
recordings AS (
    SELECT DISTINCT ON (id) id, artist, song FROM spellings ORDER BY id, listens DESC, artist, song
)
SELECT
    feedback.* EXCLUDE (score, msid, mbid, place) REPLACE (
        coalesce(by_msid.artist, by_mbid.artist, feedback.artist) AS artist,
        coalesce(by_msid.song, by_mbid.song, feedback.song) AS song
    ),
    coalesce(score > 0, false) AS is_liked,
    CASE WHEN coalesce(by_msid.song, by_mbid.song, feedback.song) IS NULL
        THEN 'a recording that no listen names'
    END AS set_aside
FROM feedback
LEFT JOIN recordings AS by_msid ON by_msid.id = msid
LEFT JOIN recordings AS by_mbid ON by_mbid.id = mbid
ORDER BY place
