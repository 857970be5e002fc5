-- ListenBrainz's export, and pages of its API. `duration_ms` is a track's length.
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
    "listened_at" AS time
FROM records
