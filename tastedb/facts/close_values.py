"""Finds the few rows that may be duplicates, by sorting one number per row."""

from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.warehouse.scripts import Sql, run, scalar

# NumPy sorts several times faster than DuckDB, but takes time to import and cannot spill to disk.
SORTED_BY_NUMPY = range(1_000_000, 30_000_000)


def find_close_values(db: DuckDBPyConnection, rows: str, value: str, distance: int) -> bool:
    """Fill the temporary table `close_values` with each `value` that has another within `distance`.

    `value` is a BIGINT expression over the query `rows`. True if there are any.
    """
    values = f"SELECT {value} AS value FROM ({rows})"
    if scalar(db, f"SELECT count(*) FROM ({rows})") in SORTED_BY_NUMPY:
        ordered: Any = db.execute(values).fetchnumpy()["value"]
        ordered.sort()
        [places] = (ordered[1:] - ordered[:-1] <= distance).nonzero()
        db.register("close_pairs", {"one": ordered[places], "other": ordered[places + 1]})
        distinct = "SELECT one AS value FROM close_pairs UNION SELECT other FROM close_pairs"
        db.execute(f"CREATE OR REPLACE TEMP TABLE close_values AS {distinct}")
        db.unregister("close_pairs")
    else:
        run(db, "facts/close_values", values=Sql(values), distance=distance)
    return bool(scalar(db, "SELECT count(*) FROM close_values"))
