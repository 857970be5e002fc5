-- Whether numeric times count from 1970, unlike 44259.5, 20210304 and 20210304183000.
SELECT coalesce(max(n) >= 1e8 AND max(n) NOT BETWEEN 1.9e11 AND 2.1e11 AND max(n) NOT BETWEEN 1.9e13 AND 2.1e13, false)
FROM (SELECT time::DOUBLE AS n FROM ($rows) WHERE time > 0 AND isfinite(time) LIMIT 1000)
