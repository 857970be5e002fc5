"""Gives a SELECT's fields their common types: text, milliseconds, and times in UTC."""

import re

import duckdb

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers.headers import finest_level
from tastedb.ingest.readers.table import aliased
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.scripts import Sql, scalar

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
        self.rows = Sql(rows)
        self.zone = zone
        self.date_order = date_order
        self.has_unusual_times = False
        self.day_counts: tuple[bool | None, ...] = None, True  # as day_counts.sql gives them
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
        if self.parses_time:
            self.lacks_zone = scalar(self.db, "SELECT EXISTS (FROM read_rows WHERE lacks_zone)")

    def has_only_small_times(self) -> bool:
        """Whether the times are numbers too small to be seconds since 1970."""
        query = "SELECT max(time) BETWEEN '1970-01-01 00:00:01' AND '1970-03-01' FROM read_batch"
        return self.parses_time and bool(scalar(self.db, query))

    def _store(self) -> None:
        """Starts with the fastest reading, and starts again when a row needs more."""
        try:
            scripts.run(self.db, "readers/parse_rows", rows=Sql(self._select()))
        except duckdb.InvalidInputException as error:
            if not (fault := re.match(r"(?s)[\w ]+: unreadable (\w+): (.*)", str(error))):
                raise
            if fault[1] == "unusual_time":
                self.has_unusual_times = True
            elif fault[1] == "day_count":
                [self.day_counts] = scripts.run(self.db, "readers/day_counts", rows=self.rows)
            elif fault[1] == "order" and (order := self._ask("readers/date_order")):
                self.date_order = str(order)
            else:
                raise UnreadableError(fault[1], fault[2]) from error
            self._store()

    def _select(self) -> str:
        rows = self.rows
        columns = {name: _cleaned(name, self.types) for name in self.types}
        if self.parses_time:
            columns |= {"time": "moment"} | {n: n for n in ("has_time_of_day", "lacks_zone")}
            rows = self._with_times()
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
        return f"SELECT {aliased(columns)} FROM ({rows})"

    def _has_plain_times(self) -> bool:
        """Timestamps, dates or epochs: not text, nor numbers such as 20210304 and 44259.5."""
        if _NUMBER.fullmatch(self.types["time"]):
            return bool(self._ask("readers/are_epochs"))
        return self.types["time"].startswith(("TIMESTAMP", "DATE"))

    def _with_times(self) -> Sql:
        known = {"zone": self.zone, "date_order": self.date_order or ""}
        rows = Sql(scripts.text("readers/usual_times", rows=self.rows, **known))
        if not self.has_unusual_times:
            return Sql(scripts.text("readers/no_other_times", rows=rows))
        days = dict(zip(("are_day_counts", "has_day_fractions"), self.day_counts, strict=True))
        return Sql(scripts.text("readers/other_times", rows=rows, **known, **days))

    def _ms(self, name: str, ms_per_unit: int) -> str:
        if self.types[name] == "INTERVAL":
            return f"epoch_ms({name})"
        if _NUMBER.fullmatch(self.types[name]):
            return f"number_to_ms({name}::DOUBLE, {ms_per_unit})"
        return f"text_to_ms({name}::VARCHAR, {ms_per_unit})"

    def _ask(self, script: str) -> str | bool | None:
        return scripts.run(self.db, script, rows=self.rows)[0][0]


def _cleaned(name: str, types: dict[str, str]) -> str:
    kind = types[name]
    if kind.endswith("]"):  # A list of liked items gives a row each. Any other gives its first.
        is_finest = name.removesuffix("_id") == finest_level(types)
        return f"unnest({name})::VARCHAR" if is_finest else f"{name}[1]::VARCHAR"
    if kind == "BLOB":
        return f"decode({name})"
    keeps_type = name.startswith("is_") or _NUMBER.fullmatch(kind)
    return name if keeps_type else f"{name}::VARCHAR"
