-- Reads the commonest spellings in `time`, at the speed of a cast. `usual` is null for any other.
SELECT
    *,
    time::VARCHAR AS stamp,
    CASE
        WHEN stamp LIKE '____-__-_____:__%' THEN CASE
            WHEN suffix(stamp, 'Z') THEN try_cast(stamp AS TIMESTAMP)
            WHEN strlen(stamp) > 19 AND regexp_matches(stamp, '\d[+-]\d\d(:?\d\d)?$')
                THEN make_timestamp(epoch_us(try_cast(stamp AS TIMESTAMPTZ)))
        END
        WHEN strlen(stamp) IN (10, 13) AND NOT contains(stamp, '.') THEN from_epoch(try_cast(stamp AS BIGINT))
    END AS usual_utc,
    CASE
        WHEN usual_utc IS NOT NULL THEN NULL
        WHEN stamp LIKE '____-__-_____:__%' THEN CASE
            WHEN strlen(stamp) <= 19 THEN try_cast(stamp AS TIMESTAMP)
            WHEN regexp_matches(stamp, ':\d\d\.\d+$') THEN try_cast(stamp AS TIMESTAMP)
        END
        WHEN stamp NOT LIKE '%/%/____ %' THEN NULL
        WHEN $date_order = 'dmy' THEN try_strptime(stamp, ['%d/%m/%Y %H:%M', '%d/%m/%Y %H:%M:%S'])
        WHEN $date_order = 'mdy' THEN try_strptime(stamp, ['%m/%d/%Y %H:%M', '%m/%d/%Y %H:%M:%S'])
    END AS usual_local,
    CASE WHEN stamp LIKE '____-__-__' THEN try_cast(stamp AS TIMESTAMP) END AS usual_day,
    coalesce(usual_utc, to_utc(usual_local, $zone), usual_day) AS usual
FROM ($rows)
