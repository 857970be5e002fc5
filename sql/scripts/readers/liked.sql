-- Reads `liked`, which holds yes or no, or a date, which is a yes.
-- Among answers of yes and no, a blank is neither. Among dates, it is a like without one.
WITH answers AS NOT MATERIALIZED (
    SELECT
        *,
        yes_or_no(liked) AS answer,
        regexp_matches(liked::VARCHAR, '\d.*\d.*\d') AS is_date,
        liked IS NULL OR is_missing(liked::VARCHAR) AS is_blank
    FROM ($rows)
)
SELECT
    * EXCLUDE (liked, answer, is_date, is_blank) $time_if_date,
    CASE
        WHEN answer IS NOT NULL THEN answer
        WHEN is_blank OR is_date THEN true
        ELSE unreadable('liked', liked::VARCHAR)
    END AS is_liked,
    CASE WHEN is_blank AND (SELECT bool_or(answer IS NOT NULL) FROM answers) THEN 'not liked' END AS set_aside
FROM answers
