-- A Spotify playlist saved by Exportify. Its three generations join artists in three ways.
-- likes: has Track Name, Artist Name(s), Added At; zone UTC
-- In other languages the order of the columns is the same. The 20th is a number if genres were not asked for.
-- likes: opens ^(?!spotify:)([^\t\n]*\t){16}(ISRC\t.*\t|[^\t\n]*\t[^\t\n]*\t.*\nspotify:\w+:.*\tspotify:artist:); translated 2=Track Name, 3=Artist URI(s), 4=Artist Name(s), 6=Album Name, 19=Added At, 20=Artist Genres; zone UTC
SELECT
    CASE
        WHEN NOT contains("Artist URI(s)", ',') THEN replace("Artist Name(s)", '\,', ',')
        WHEN "Artist URI(s)" IS NOT NULL
            THEN replace(regexp_extract("Artist Name(s)", '^(?:\\,|[^,]|,\S)*'), '\,', ',')
        -- A bare comma, but not those in "Earth, Wind & Fire" and "10,000 Maniacs".
        WHEN coalesce("Track ID", "Spotify ID") IS NOT NULL
            THEN regexp_extract("Artist Name(s)", '^(?:\d(?:,\d{3}\b)+|, |[^,])*')
        ELSE split_part("Artist Name(s)", ';', 1)
    END AS artist,
    "Album Name" AS album,
    "Track Name" AS song,
    coalesce("Genres", nullif(regexp_replace("Artist Genres"::VARCHAR, '^[\d.,]+$', ''), ''), "Album Genres") AS genre,
    "Added At" AS time
FROM records
