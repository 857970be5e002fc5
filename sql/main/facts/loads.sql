-- One row per load that has not been undone. Rows read = kept + duplicate + set aside.
-- key: load_id
SELECT
    load_id,  -- The number that undo takes.
    loaded_at,  -- When it was loaded, in UTC.
    source,  -- The paths that were loaded, or the source that was pulled.
    rows_read,  -- Rows of data in them.
    rows_kept,  -- Rows that were new at the time, or changed a weight.
    rows_duplicate,  -- Rows that repeated another row, of this load or an earlier one.
    rows_set_aside,  -- Rows that are no like or play; set_aside has the reasons.
    is_replacing  -- Whether it was the full list of its users' likes.
FROM tastedb_raw.loads
