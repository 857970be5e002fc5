-- Why the rows of a load were set aside, commonest reason first.
SELECT reason, sum(row_count) AS total
FROM tastedb_raw.set_aside
WHERE load_id = $load_id
GROUP BY reason
ORDER BY total DESC, reason;
