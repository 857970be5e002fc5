-- A file that keeps no row because its rows lack something, with the commonest lack. Beside files
-- that do load, a few blank rows prove nothing. Services write rows without music of their own accord.
-- inputs: staged_files, refused
WITH lost AS (
    SELECT file_id, reason, sum(row_count) AS rows_lost FROM refused GROUP BY ALL
),
files AS (
    SELECT file_id, sum(rows_lost) AS all_lost FROM lost WHERE reason <> 'forgotten user' GROUP BY file_id
)
SELECT source, reason
FROM staged_files
JOIN files USING (file_id)
JOIN lost USING (file_id)
WHERE all_lost = rows_read
    AND (reason IN ('no user', 'no artist', 'no title') OR reason = 'names no music' AND format = 'table')
    AND (
        rows_lost >= 10
        OR NOT $is_pull AND (SELECT sum(rows_lost) FROM lost) = (SELECT sum(rows_read) FROM staged_files)
    )
ORDER BY rows_lost DESC, source, reason
LIMIT 1;
