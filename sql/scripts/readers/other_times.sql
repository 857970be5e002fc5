-- Reads what usual_times.sql could not, giving `moment` (in UTC), `has_time_of_day` and `lacks_zone`.
WITH split AS (
    SELECT
        *,
        CASE WHEN usual IS NOT NULL THEN NULL WHEN NOT is_missing(stamp) THEN
            lower(trim(regexp_replace(stamp, '[\s\pZ]+', ' ', 'g')))
            -- 20210304T183015 and 202103041830 get their punctuation.
            .regexp_replace(
                '^((?:19|20)\d\d[01]\d[0-3]\d)t?([0-2]\d)([0-5]\d)([0-5]\d)?(z|[+-]\d+)?$',
                '\1 \2:\3:\4\5'
            )
            -- 24.03.2021 18.30 gets colons.
            .regexp_replace('(\d{4},? \d\d?)\.(\d\d)(?:\.(\d\d))?$', '\1:\2:\3')
            -- Thu Mar 4 18:30:15 2021 gets its year back beside its day.
            .regexp_replace('^(\w+ \w+ \d+) (\d\d?:\d\d.*) (\d{4})$', '\1 \3 \2')
        END AS words,
        -- Not 20210304, which is a date, nor 1.6e+09, which has lost its digits.
        CASE WHEN regexp_full_match(words, '-?\d+([.,]\d+)?')
            AND NOT regexp_full_match(words, '(19|20)\d\d[01]\d[0-3]\d')
            THEN replace(words, ',', '.')::DOUBLE
        END AS number,
        regexp_extract(
            words,
            '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(.{6,}?)'
            || '(?:(?:t|_|,? (?:at |- )?)(\d\d?):(\d\d):?(\d\d(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)?'
            || ' ?((?:z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?)(?: utc| \(.*\))?)?$',
            ['day', 'hour', 'minute', 'second', 'half', 'zone', 'sign', 'zone_hours', 'zone_minutes']
        ) AS part
    FROM ($rows)
),

parsed AS (
    SELECT
        *,
        trim(regexp_replace(
            regexp_replace(part.day, '(\d)(?:st|nd|rd|th)|(sep)t\b', '\1\2'), '[-/., 年月日]+', ' ', 'g'
        )) AS date_words,
        CASE
            WHEN words IS NULL OR number IS NOT NULL THEN NULL
            WHEN regexp_full_match(date_words, '\d{4} \d+ \d+|\d{8}')
                THEN try_strptime(date_words, ['%Y %m %d', '%Y%m%d'])
            WHEN NOT regexp_full_match(date_words, '\d\d? \d\d? (\d\d){1,2}') THEN try_strptime(date_words, [
                '%d %b %y', '%d %b %Y', '%d %B %y', '%d %B %Y', '%b %d %y', '%b %d %Y', '%B %d %y', '%B %d %Y',
                '%Y %b %d'
            ])
            WHEN $date_order = 'dmy' THEN try_strptime(date_words, ['%d %m %y', '%d %m %Y'])
            WHEN $date_order = 'mdy' THEN try_strptime(date_words, ['%m %d %y', '%m %d %Y'])
            WHEN $date_order = 'ymd' THEN try_strptime(date_words, '%y %m %d')
            ELSE unreadable('order', stamp)
        END::DATE AS midnight,
        CASE WHEN part.hour <> '' THEN try_cast(concat(
            CASE part.half WHEN '' THEN whole(part.hour) ELSE whole(part.hour) % 12 + if(part.half = 'p', 12, 0) END,
            ':', part.minute, ':', replace(coalesce(nullif(part.second, ''), '00'), ',', '.')
        ) AS TIME) END AS clock,
        whole(part.zone_hours) * 60 + whole(part.zone_minutes) AS zone_minutes
    FROM split
)

SELECT
    *,
    CASE
        WHEN usual IS NOT NULL THEN usual_day IS NULL
        WHEN number IS NOT NULL THEN $has_day_fractions OR $are_day_counts IS NOT true
        ELSE clock IS NOT NULL
    END AS has_time_of_day,
    coalesce(usual, CASE
        WHEN words IS NULL THEN NULL
        -- A spreadsheet's count of days since 1899 looks like a time on the first day of 1970.
        WHEN number BETWEEN 20000 AND 80000 AND $are_day_counts IS NULL THEN unreadable('day_count', stamp)
        WHEN number > 0 AND $are_day_counts THEN to_utc(
            TIMESTAMP '1899-12-30' + to_seconds(round(number * 86400)), if($has_day_fractions, $zone, 'UTC')
        )
        WHEN number IS NOT NULL THEN from_epoch(number)
        ELSE coalesce(
            CASE
                WHEN part.hour = '' THEN midnight::TIMESTAMP
                WHEN part.zone = '' THEN to_utc(midnight + clock, $zone)
                ELSE midnight + clock - to_minutes(if(part.sign = '-', -zone_minutes, zone_minutes))
            END,
            unreadable('time', stamp)
        )
    END) AS moment,
    usual_local IS NOT NULL OR has_time_of_day AND (part.zone = '' AND number IS NULL OR $are_day_counts) AS lacks_zone
FROM parsed
