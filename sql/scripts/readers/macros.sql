-- Macros for the readers' queries and for sql/formats.
-- results: is_missing, unreadable, from_epoch, whole, to_utc, yes_or_no, to_ms, to_number
-- results: clock_to_ms, usual_number, other_number, with_decimal_point, checked_weight, float_to_text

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
    try_cast(regexp_replace(trim(cell::VARCHAR), '\.0$', '').regexp_replace('^-1$', '0') AS BOOLEAN);

-- A length of time. A negative one stands for an unknown one.
CREATE OR REPLACE TEMP MACRO to_ms(n, ms_per_unit) AS
    CASE WHEN n >= 0 THEN try_cast(n * ms_per_unit AS BIGINT) END;

-- A number without marks for thousands. Only the column's `decimal_mark` tells 1,112 from 1.112.
CREATE OR REPLACE TEMP MACRO with_decimal_point(text, decimal_mark, column_name) AS CASE
    WHEN regexp_full_match(text, '-?[1-9]\d{0,2}[.,]\d{3}') THEN CASE decimal_mark
        WHEN '' THEN unreadable('mark ' || column_name, text)
        WHEN text[-4] THEN replace(text, ',', '.')
        ELSE translate(text, '.,', '')
    END
    WHEN regexp_full_match(text, '-?[1-9]\d{0,2}((,\d\d)*[,''’\pZ]\d{3})+(\.\d+)?')
        THEN regexp_replace(text, '[^-\d.]', '', 'g')
    WHEN regexp_full_match(text, '-?[1-9]\d{0,2}([.''’\pZ]\d{3})+(,\d+)?')
        THEN regexp_replace(text, '[^-\d,]', '', 'g').replace(',', '.')
    ELSE replace(text, ',', '.')
END;

-- Null for 1.112, unless the point is known to be decimal, and for all that a cast cannot read.
CREATE OR REPLACE TEMP MACRO usual_number(text, decimal_mark) AS CASE
    WHEN NOT contains(text, '.') THEN try_cast(text AS BIGINT)
    WHEN decimal_mark = '.' OR text NOT LIKE '%.___%' THEN try_cast(text AS DOUBLE)
END;

-- `otherwise` is the reading of any other number: a slow one, or a stop until a row needs it.
CREATE OR REPLACE TEMP MACRO to_number(text, decimal_mark, otherwise) AS
    coalesce(usual_number(text, decimal_mark), CASE WHEN NOT is_missing(text) THEN otherwise END);

CREATE OR REPLACE TEMP MACRO other_number(text, decimal_mark, column_name, problem) AS coalesce(
    try_cast(with_decimal_point(trim(replace(text, '−', '-')), decimal_mark, column_name) AS DOUBLE),
    unreadable(problem, text)
);

-- 3:20 and 00:03:20.5, as players and databases write a length of time.
CREATE OR REPLACE TEMP MACRO clock_to_ms(text) AS CASE
    WHEN regexp_full_match(trim(text), '\d+(:[0-5]\d){1,2}([.,]\d+)?') THEN list_reduce(
        string_split(replace(text, ',', '.'), ':').apply(lambda part: try_cast(part AS DOUBLE)),
        lambda larger, smaller: larger * 60 + smaller
    ) * 1000
END;

-- `kind` is 'count', 'amount' or 'rating'. Past 2^53 a count is no longer exact.
CREATE OR REPLACE TEMP MACRO checked_weight(n, cell, kind) AS CASE
    WHEN CASE kind
        WHEN 'count' THEN n BETWEEN 0 AND 2 ** 53 AND n = floor(n)
        WHEN 'amount' THEN n BETWEEN 0 AND 1e300
        ELSE isfinite(n)
    END THEN n
    WHEN NOT isnan(n) THEN unreadable(kind, cell::VARCHAR)
END;

-- A data frame holds whole numbers as floats once one is missing.
CREATE OR REPLACE TEMP MACRO float_to_text(n) AS nullif(regexp_replace(n::VARCHAR, '\.0$', ''), 'nan');
