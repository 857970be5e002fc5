-- Reads the text in `stamp` as `moment` (UTC) and `has_time_of_day`.
-- The two commonest spellings are settled first, so that most rows skip the regular expressions.
WITH quick AS (
    SELECT
        *,
        CASE
            WHEN stamp NOT LIKE '____-__-_____:__%' THEN CASE
                WHEN strlen(stamp) IN (10, 13) THEN from_epoch(try_cast(stamp AS BIGINT))
            END
            WHEN suffix(stamp, 'Z') THEN try_cast(stamp AS TIMESTAMP)
            WHEN strlen(stamp) <= 19 THEN to_utc(try_cast(stamp AS TIMESTAMP), $zone)
            WHEN regexp_matches(stamp, '\d[+-]\d\d(:?\d\d)?$$')
                THEN make_timestamp(epoch_us(try_cast(stamp AS TIMESTAMPTZ)))
            WHEN regexp_matches(stamp, '^.{19}\.\d+$$') THEN to_utc(try_cast(stamp AS TIMESTAMP), $zone)
        END AS quick
    FROM ($rows)
),

tidy AS (
    SELECT
        *,
        CASE WHEN quick IS NOT NULL THEN NULL WHEN NOT is_missing(stamp) THEN
            lower(trim(regexp_replace(stamp, '[\s\pZ]+', ' ', 'g')))
        END AS words
    FROM quick
),

split AS (
    SELECT
        *,
        -- 20210304 and 20210304183015 are dates, and 1.6e+09 has lost its digits.
        CASE WHEN regexp_full_match(words, '-?\d+([.,]\d+)?')
            AND NOT regexp_full_match(words, '(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?')
            THEN replace(words, ',', '.')::DOUBLE
        END AS number,
        regexp_extract(
            regexp_replace(words, '^(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?)', '\1-\2-\3 \4:\5:0\6'),
            '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(.{6,}?)'
            || '(?:(?:t|_|,? (?:at |- )?)(\d\d?):(\d\d)(?::(\d+(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?'
            || ' ?((?:z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?)(?: utc| \(.*\))?)?$$',
            ['day', 'hour', 'minute', 'second', 'half', 'zone', 'sign', 'zone_hours', 'zone_minutes']
        ) AS part
    FROM tidy
),

dated AS (
    SELECT
        *,
        regexp_replace(
            regexp_replace(trim(part.day, '.'), '(\d)(?:st|nd|rd|th)|(sep)t\b', '\1\2'), '[-/., ]+', ' ', 'g'
        ) AS day_words,
        CASE WHEN part.hour <> '' THEN try_cast(concat_ws(
            ':',
            CASE part.half WHEN '' THEN whole(part.hour) ELSE whole(part.hour) % 12 + 12 * (part.half = 'p')::INT END,
            part.minute,
            coalesce(nullif(regexp_replace(replace(part.second, ',', '.'), '^0(\d\d)', '\1'), ''), '0')
        ) AS TIME) END AS clock,
        CASE WHEN part.sign <> '' THEN
            (part.sign || '1')::INT * (60 * whole(part.zone_hours) + whole(part.zone_minutes))
        ELSE 0 END AS zone_minutes
    FROM split
),

parsed AS (
    SELECT
        *,
        CASE
            WHEN words IS NULL OR number IS NOT NULL THEN NULL
            WHEN regexp_full_match(day_words, '\d{4} \d+ \d+|\d{8}')
                THEN try_strptime(day_words, ['%Y %m %d', '%Y%m%d'])
            WHEN NOT regexp_full_match(day_words, '\d\d? \d\d? (\d\d){1,2}') THEN try_strptime(day_words, [
                '%d %b %y', '%d %b %Y', '%d %B %y', '%d %B %Y', '%b %d %y', '%b %d %Y', '%B %d %Y', '%Y %b %d'
            ])
            WHEN $date_order = 'dmy' THEN try_strptime(day_words, ['%d %m %y', '%d %m %Y'])
            WHEN $date_order = 'mdy' THEN try_strptime(day_words, ['%m %d %y', '%m %d %Y'])
            WHEN $date_order = 'ymd' THEN try_strptime(day_words, '%y %m %d')
            ELSE unreadable('order', stamp)
        END::DATE AS day
    FROM dated
)

SELECT
    *,
    coalesce(quick, CASE
        WHEN words IS NULL THEN NULL
        -- A spreadsheet's count of days since 1899 looks like a time on the first day of 1970.
        WHEN number BETWEEN 20000 AND 80000 AND $is_serial IS NULL THEN unreadable('serial', stamp)
        WHEN number > 0 AND $is_serial THEN to_utc(
            TIMESTAMP '1899-12-30' + to_seconds(round(number * 86400)),
            CASE WHEN $serial_has_time THEN $zone ELSE 'UTC' END
        )
        WHEN number IS NOT NULL THEN from_epoch(number)
        ELSE coalesce(
            CASE
                WHEN part.hour = '' THEN day::TIMESTAMP
                WHEN part.zone = '' THEN to_utc(day + clock, $zone)
                ELSE day + clock - to_minutes(zone_minutes)
            END,
            unreadable('time', stamp)
        )
    END) AS moment,
    CASE
        WHEN quick IS NOT NULL THEN true
        WHEN number IS NOT NULL THEN $serial_has_time OR $is_serial IS NOT true
        ELSE clock IS NOT NULL
    END AS has_time_of_day
FROM parsed
