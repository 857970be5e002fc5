-- Whether a load has plays that neither a time of day nor a count tells apart.
SELECT EXISTS (
    FROM tastedb_raw.plays WHERE load_id = $load_id AND NOT has_time_of_day AND weight IS NULL
);
