"""Chooses among columns that could each be the time, where they give the same times."""

from functools import partial

import duckdb

from tastedb.ingest.readers.batch import Options
from tastedb.ingest.readers.own_tables import zone_in
from tastedb.ingest.readers.table import Table
from tastedb.ingest.readers.values import Conversion, UnreadableError
from tastedb.warehouse import scripts
from tastedb.warehouse.scripts import Sql


def fullest(
    db: duckdb.DuckDBPyConnection, table: Table, options: Options, zone: str, names: list[str]
) -> str | None:
    """The column that the others repeat, if perhaps more coarsely or by a local clock."""
    # Each reading is a temporary table. A column has two where its day and month could be swapped.
    readings: dict[str, list[str]] = {name: [] for name in names}
    lacks_zone: dict[str, bool] = {}

    def read(name: str, date_order: str | None) -> bool:
        conversion = Conversion(db, table, zone_in(name) or zone, date_order)
        try:
            conversion.run(partial(table.scan, {"time": name}))
        except UnreadableError:
            return False
        reading = f"read_times_{names.index(name)}_{date_order}"
        db.execute(f"CREATE OR REPLACE TEMP TABLE {reading} AS SELECT time FROM read_batch")
        readings[name].append(reading)
        lacks_zone[name] = conversion.lacks_zone
        return True

    def repeats(other: str, name: str) -> bool:
        may_be_local = lacks_zone.get(other, False) and not lacks_zone[name]
        known = {"times": Sql(readings[name][0]), "may_be_local": may_be_local}
        return any(
            scripts.run(db, "readers/same_times", others=Sql(reading), **known)[0][0]
            for reading in readings[other]
        )

    certain = [name for name in names if read(name, options.date_order)]
    for name in names:
        if name not in certain and not options.date_order:
            read(name, "dmy")
            read(name, "mdy")
    try:
        for name in sorted(certain, key=lacks_zone.__getitem__):
            if all(repeats(other, name) for other in names if other != name):
                return name
        return None
    finally:
        db.execute(
            "".join(f"DROP TABLE {reading};" for own in readings.values() for reading in own)
        )
