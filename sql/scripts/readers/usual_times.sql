-- Reads the commonest spellings in `stamp`, at the speed of a cast. `quick` is null for any other.
SELECT
    *,
    CASE
        WHEN stamp LIKE '____-__-_____:__%' THEN CASE
            WHEN suffix(stamp, 'Z') THEN try_cast(stamp AS TIMESTAMP)
            WHEN strlen(stamp) > 19 AND regexp_matches(stamp, '\d[+-]\d\d(:?\d\d)?$$')
                THEN make_timestamp(epoch_us(try_cast(stamp AS TIMESTAMPTZ)))
        END
        WHEN strlen(stamp) IN (10, 13) THEN from_epoch(try_cast(stamp AS BIGINT))
    END AS quick_utc,
    CASE
        WHEN quick_utc IS NOT NULL THEN NULL
        WHEN stamp LIKE '____-__-_____:__%' THEN CASE
            WHEN strlen(stamp) <= 19 THEN try_cast(stamp AS TIMESTAMP)
            WHEN regexp_matches(stamp, ':\d\d\.\d+$$') THEN try_cast(stamp AS TIMESTAMP)
        END
        WHEN stamp NOT LIKE '%/%/____ %' THEN NULL
        WHEN $date_order = 'dmy' THEN try_strptime(stamp, ['%d/%m/%Y %H:%M', '%d/%m/%Y %H:%M:%S'])
        WHEN $date_order = 'mdy' THEN try_strptime(stamp, ['%m/%d/%Y %H:%M', '%m/%d/%Y %H:%M:%S'])
    END AS quick_local,
    CASE WHEN stamp LIKE '____-__-__' THEN try_cast(stamp AS TIMESTAMP) END AS quick_day,
    coalesce(quick_utc, to_utc(quick_local, $zone), quick_day) AS quick
FROM ($rows)
