-- The share of genres in each band of `ratio`, numbered from 0.
SELECT
    min_genres,
    len([edge FOR edge IN $edges IF with_top >= edge * without_top]) AS band,
    count(*) / sum(count(*)) OVER (PARTITION BY min_genres) AS share
FROM top_genre_sequences
GROUP BY min_genres, band
