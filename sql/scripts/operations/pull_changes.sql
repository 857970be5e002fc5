-- Compares what a pull stored in one table with what its source held before, so that only the
-- difference need be kept. Rows are compared in groups, such as all that one user said of one item.
-- `rows` has part (the table), place (its rowid), load_id, owner, group_hash and row_hash.
-- Gives the number of rows that are gone from the source.
-- results: changed_rows
CREATE TEMP VIEW compared AS
WITH loads AS (
    -- A file that was loaded later may have overruled a row, which the pull then states again.
    SELECT load_id, source_name IS NOT NULL AS is_pulled
    FROM tastedb_raw.loads
    WHERE source_name = $source OR source_name IS NULL AND load_id > $first_pull
),
full_lists AS (
    SELECT user_key AS owner, max(load_id) AS since
    FROM tastedb_raw.replacements
    WHERE ended_by IS NULL
    GROUP BY ALL
)
SELECT
    stored.* EXCLUDE (row_hash),
    is_pulled,
    hash(hash(group_hash, row_hash), is_pulled AND (part <> 'likes' OR load_id > coalesce(since, 0))) AS row_hash
FROM ($rows) AS stored
JOIN loads USING (load_id)
LEFT JOIN full_lists USING (owner);

-- Most owners have not changed at all, and one sum for each tells that quickly. A cursor's
-- earlier rows are a history, whose sum is the same for a yes and a no in either order.
CREATE TEMP TABLE of_changed_owners AS
FROM compared
SEMI JOIN (
    SELECT owner, sum(row_hash) FILTER (load_id = $load_id) AS new_sum
    FROM compared
    GROUP BY owner
    HAVING if($is_whole, new_sum IS DISTINCT FROM sum(row_hash) FILTER (load_id < $load_id), new_sum IS NOT NULL)
) USING (owner);

-- A group has changed unless the last load to state it said just the same. After an undo, two
-- pulls may both hold it, and the whole truth then takes the place of both. A cursor may have
-- moved past that load's nos, and then gives only its likes again.
CREATE TEMP TABLE changed_groups AS
WITH by_load AS (
    SELECT
        owner, group_hash, load_id, sum(row_hash) AS total, count(*) FILTER (is_pulled) AS size,
        coalesce(sum(row_hash) FILTER ($is_whole OR part <> 'unlikes'), total) AS still_read
    FROM of_changed_owners
    GROUP BY ALL
)
SELECT owner, group_hash, greatest(sum(if(load_id < $load_id, size, -size)), 0) AS rows_gone
FROM by_load
GROUP BY ALL
HAVING max(total) FILTER (load_id = $load_id)
    IS DISTINCT FROM arg_max(total, load_id) FILTER (load_id < $load_id)
    AND max(total) FILTER (load_id = $load_id)
    IS DISTINCT FROM arg_max(still_read, load_id) FILTER (load_id < $load_id)
    OR $is_whole AND count(*) FILTER (load_id < $load_id AND size > 0) > 1;

CREATE OR REPLACE TEMP TABLE changed_rows AS
SELECT part, place
FROM of_changed_owners
SEMI JOIN changed_groups USING (owner, group_hash)
WHERE load_id = $load_id OR is_pulled AND $is_whole;

SELECT coalesce(sum(rows_gone), 0) FROM changed_groups WHERE $is_whole;
