"""Gives a SELECT's fields their common types: text, milliseconds, and times in UTC."""

import re
from string import Template
from typing import Any

import duckdb

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers.headers import finest_level
from tastedb.ingest.readers.table import aliased
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.scripts import SQL

MACROS = (SQL / "scripts/readers/macros.sql").read_text("utf-8")
_USUAL_TIMES = Template((SQL / "scripts/readers/usual_times.sql").read_text("utf-8"))
_ANY_TIMES = Template((SQL / "scripts/readers/times.sql").read_text("utf-8"))
_NO_OTHER_TIMES = Template(
    "SELECT *, quick_day IS NULL AS has_time_of_day, quick_local IS NOT NULL AS lacks_zone, "
    "coalesce(quick, if(NOT is_missing(stamp), unreadable('quickly', stamp), NULL)) AS moment "
    "FROM ($rows)"
)
_NUMBER = re.compile(r"U?[A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL.*")
_PROBLEMS = {
    "time": "{!r} cannot be read as a time; correct it, or choose a column with --map time=COLUMN",
    "number": "{!r} cannot be read as a time played",
    "point": "the point in {!r} could mark decimals or thousands; save the column as plain numbers",
    "order": "the order of day and month in {!r} is ambiguous; say --date-order dmy, mdy or ymd",
}


class UnreadableError(TasteError):
    """A value that cannot be read, before its place is known."""

    def __init__(self, problem: str, value: str) -> None:
        super().__init__(_PROBLEMS[problem].format(value[:60]))
        self.value = value


class Conversion:
    """Makes the view `read_batch` from the query `rows`.

    Besides fields, `rows` may have `seconds_played`, and `ms_before_time` or
    `seconds_before_time` where play started that long before `time`.
    """

    def __init__(
        self, db: duckdb.DuckDBPyConnection, rows: str, zone: str, date_order: str | None
    ) -> None:
        self.db = db
        self.rows = f"({rows})"
        self.zone = zone
        self.date_order = date_order
        self.other_times = _NO_OTHER_TIMES
        self.is_serial: bool | None = None
        self.serial_has_time = True
        relation = db.sql(rows)
        self.types = dict(zip(relation.columns, map(str, relation.types), strict=True))
        self.lacks_zone = bool(re.fullmatch(r"TIMESTAMP\w*", self.types.get("time", "")))
        self.parses_time = "time" in self.types and not self._has_plain_times()

    def run(self, is_text: bool) -> None:
        """Whatever needs parsing is parsed now, once, so that faults are found here."""
        lengths = (self.types.get(name) for name in ("ms_played", "seconds_played"))
        if not (is_text or self.parses_time or "VARCHAR" in lengths):
            self.db.execute(f"CREATE OR REPLACE TEMP VIEW read_batch AS {self._select()}")
            return
        self._store()
        self.db.execute(
            "CREATE OR REPLACE TEMP VIEW read_batch AS "
            "SELECT COLUMNS(lambda name: name <> 'lacks_zone'), rowid + 1 AS row_number "
            "FROM read_rows"
        )
        if self.parses_time:
            [self.lacks_zone] = self._one("SELECT EXISTS (FROM read_rows WHERE lacks_zone)")

    def has_only_small_times(self) -> bool:
        """Whether the times are numbers too small to be seconds since 1970."""
        query = "SELECT max(time) BETWEEN '1970-01-01 00:00:01' AND '1970-03-01' FROM read_batch"
        return self.parses_time and bool(self._one(query)[0])

    def _store(self) -> None:
        """Starts with the fastest reading, and starts again when a row needs more."""
        try:
            self.db.execute(f"CREATE OR REPLACE TEMP TABLE read_rows AS {self._select()}")
        except duckdb.InvalidInputException as error:
            if not (fault := re.match(r"(?s)[\w ]+: unreadable (\w+): (.*)", str(error))):
                raise
            if fault[1] == "quickly":
                self.other_times = _ANY_TIMES
            elif fault[1] == "serial":
                self._settle_serial()
            elif fault[1] != "order" or not self._settle_date_order():
                raise UnreadableError(fault[1], fault[2]) from error
            self._store()

    def _select(self) -> str:
        rows = self.rows
        columns = {name: _cleaned(name, self.types) for name in self.types}
        if self.parses_time:
            columns |= {"time": "moment"} | {n: n for n in ("has_time_of_day", "lacks_zone")}
            rows = f"({self._times(f'SELECT *, time::VARCHAR AS stamp FROM {rows}')})"
        elif self.lacks_zone:
            columns["time"] = f"to_utc(time::TIMESTAMP, {literal(self.zone)})"
        elif self.types.get("time") == "DATE":
            columns |= {"time": "time::TIMESTAMP", "has_time_of_day": "false"}
        elif self.types.get("time") == "TIMESTAMP WITH TIME ZONE":
            columns["time"] = "make_timestamp(epoch_us(time))"
        elif "time" in columns:
            columns["time"] = "from_epoch(time::DOUBLE)"
        for unit, ms in (("ms", 1), ("seconds", 1000)):
            if columns.pop(f"{unit}_played", None):
                columns["ms_played"] = self._ms(f"{unit}_played", ms)
            if columns.pop(f"{unit}_before_time", None):
                before = self._ms(f"{unit}_before_time", ms)
                columns["time"] += f" - to_milliseconds(coalesce({before}, 0))"
        return f"SELECT {aliased(columns)} FROM {rows}"

    def _has_plain_times(self) -> bool:
        """Timestamps, dates or epochs: not text, nor numbers such as 20210304 and 44259.5."""
        if not _NUMBER.fullmatch(self.types["time"]):
            return self.types["time"].startswith(("TIMESTAMP", "DATE"))
        sample = f"SELECT time FROM {self.rows} WHERE time > 0 AND isfinite(time) LIMIT 1000"
        [latest] = self._one(f"SELECT coalesce(max(time)::DOUBLE, 0) FROM ({sample})")
        return not (latest < 1e8 or 1.9e11 < latest < 2.1e11 or 1.9e13 < latest < 2.1e13)

    def _times(self, rows: str) -> str:
        settled = {
            "zone": literal(self.zone),
            "date_order": literal(self.date_order or ""),
            "is_serial": "NULL::BOOLEAN" if self.is_serial is None else self.is_serial,
            "serial_has_time": self.serial_has_time,
        }
        return self.other_times.substitute(
            settled, rows=_USUAL_TIMES.substitute(settled, rows=rows)
        )

    def _ms(self, name: str, ms_per_unit: int) -> str:
        if self.types[name] == "INTERVAL":
            return f"epoch_ms({name})"
        if _NUMBER.fullmatch(self.types[name]):
            return f"number_to_ms({name}::DOUBLE, {ms_per_unit})"
        return f"text_to_ms({name}::VARCHAR, {ms_per_unit})"

    def _settle_serial(self) -> None:
        """They are a spreadsheet's days only if none is large enough to be an epoch."""
        self.is_serial, self.serial_has_time = self._one(
            "SELECT max(n) <= 80000, bool_or(n % 1 > 0) FROM ("
            f"SELECT try_cast(replace(time::VARCHAR, ',', '.') AS DOUBLE) AS n FROM {self.rows}"
            ") WHERE isfinite(n)"
        )

    def _settle_date_order(self) -> bool:
        """A number over 12 is the day, unless it may be the year, as in 21-03-04."""
        day_first, month_first = self._one(
            "SELECT bool_or(whole(part.first) > 12), bool_or(whole(part.second) > 12) FROM ("
            f"SELECT day_and_month(time::VARCHAR) AS part FROM {self.rows})"
        )
        if day_first != month_first:
            self.date_order = "dmy" if day_first else "mdy"
        return self.date_order is not None

    def _one(self, query: str) -> tuple[Any, ...]:
        return self.db.execute(query).fetchall()[0]


def _cleaned(name: str, types: dict[str, str]) -> str:
    kind = types[name]
    if kind.endswith("]"):  # a list of what is liked is many rows; of a song's artists, the first
        is_finest = name.removesuffix("_id") == finest_level(types)
        return f"unnest({name})::VARCHAR" if is_finest else f"{name}[1]::VARCHAR"
    if kind == "BLOB":
        return f"decode({name})"
    keeps_type = name.startswith("is_") or _NUMBER.fullmatch(kind)
    return name if keeps_type else f"{name}::VARCHAR"
