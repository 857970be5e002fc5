-- Macros for the readers' queries and for sql/formats.
-- results: is_missing, unreadable, from_epoch, whole, to_utc, yes_or_no, number_to_ms, text_to_ms
-- results: with_day

-- Blank and the words that spreadsheets and scripts write for a missing time or number.
CREATE OR REPLACE TEMP MACRO is_missing(text) AS
    regexp_full_match(text, '(?i)[\s\x{a0}]*(#?n/?a|#[a-z/0]+[!?]|na[nt]|<na>|null|none|\\n|-|0000-00-00.*)?\s*');

-- Stops the scan. `values.py` reads the message.
CREATE OR REPLACE TEMP MACRO unreadable(problem, text) AS
    error('unreadable ' || problem || ': ' || trim(text));

-- Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by size.
CREATE OR REPLACE TEMP MACRO from_epoch(n) AS make_timestamp(try_cast(
    n * CASE WHEN abs(n) < 1e11 THEN 1e6 WHEN abs(n) < 1e14 THEN 1e3 WHEN abs(n) < 1e17 THEN 1 ELSE 1e-3 END
    AS BIGINT
));

-- '' gives 0, since DuckDB casts a struct's field even in rows that a CASE does not choose.
CREATE OR REPLACE TEMP MACRO whole(digits) AS ('0' || digits)::INT;

CREATE OR REPLACE TEMP MACRO to_utc(moment, zone) AS
    CASE WHEN zone = 'UTC' THEN moment ELSE make_timestamp(epoch_us(timezone(zone, moment))) END;

CREATE OR REPLACE TEMP MACRO yes_or_no(cell) AS
    try_cast(regexp_replace(trim(cell::VARCHAR), '\.0$', '') AS BOOLEAN);

-- A length of time. A negative one stands for an unknown one.
CREATE OR REPLACE TEMP MACRO number_to_ms(n, ms_per_unit) AS
    CASE WHEN n >= 0 THEN try_cast(n * ms_per_unit AS BIGINT) END;

-- 190,500 ms has a thousands separator, and 190,5 s a decimal comma.
CREATE OR REPLACE TEMP MACRO text_to_ms(text, ms_per_unit) AS coalesce(
    CASE WHEN NOT contains(text, '.') THEN try_cast(text AS UINTEGER)::BIGINT * ms_per_unit END,
    CASE
        WHEN text IS NULL OR is_missing(text) OR regexp_matches(text, '^\s*[-−]\d') THEN NULL
        WHEN ms_per_unit = 1 AND regexp_full_match(trim(text), '[1-9]\d{0,2}\.\d{3}')
            THEN unreadable('point', text)
        WHEN ms_per_unit = 1 AND regexp_full_match(trim(text), '\d{1,3}([,.''\pZ]\d{3})+')
            THEN try_cast(regexp_replace(text, '\D', '', 'g') AS BIGINT)
        WHEN try_cast(replace(text, ',', '.') AS DOUBLE) IS NULL THEN unreadable('number', text)
        ELSE number_to_ms(replace(text, ',', '.')::DOUBLE, ms_per_unit)
    END
);

-- A time of day gets its day from another column.
CREATE OR REPLACE TEMP MACRO with_day(day, clock) AS CASE
    WHEN clock IS NULL THEN day
    WHEN NOT regexp_matches(clock, '^\s*\d\d?:\d\d') THEN clock
    WHEN NOT is_missing(day) THEN regexp_replace(trim(day), ' 00:00:00$', '') || ' ' || trim(clock)
END;
