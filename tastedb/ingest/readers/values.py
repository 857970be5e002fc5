"""Gives a SELECT's fields their common types: text, numbers, and times in UTC."""

import re
from collections.abc import Callable

import duckdb

from tastedb.domain.errors import TasteError
from tastedb.ingest.readers.batch import ATTRIBUTE
from tastedb.ingest.readers.headers import finest_level
from tastedb.ingest.readers.table import Table, aliased
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import identifier, literal
from tastedb.warehouse.scripts import Sql, scalar

_NUMBER = re.compile(r"U?[A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL.*")
_LENGTHS = ("ms_played", "seconds_played", "ms_before_time", "seconds_before_time")
_WEIGHTS = ("count", "amount", "rating")
_OTHER_WEIGHT = "; correct it, or leave the column out with --map weight="
# By the name that `unreadable` is given in SQL.
_PROBLEMS = {
    "time": "{!r} cannot be read as a time; correct it, or choose a column with --map time=COLUMN",
    "order": "the order of day and month in {!r} is ambiguous; say --date-order dmy, mdy or ymd",
    "played": "{!r} cannot be read as a time played",
    "count": "{!r} is not a count, which is a whole number from 0 to 2^53" + _OTHER_WEIGHT,
    "amount": "{!r} is not a weight, which is a number and not negative" + _OTHER_WEIGHT,
    "rating": "{!r} is not a rating, which is a number" + _OTHER_WEIGHT,
    "liked": "{!r} is neither yes nor no; correct it, or leave the column out with --map liked=",
    "mark": "the mark in {!r} could be for decimals or thousands; save the column as plain numbers",
}


class UnreadableError(TasteError):
    """A value that cannot be read."""


class Conversion:
    """Makes the view `read_batch` from a query of `table`.

    Besides the columns of a batch, the query may give:

    - `seconds_played`, in place of `ms_played`
    - `ms_before_time` or `seconds_before_time`, where play started that long before `time`
    - `offline_time`, the start as a count from 1970, where `time` may be that of a later upload
    - `count`, `amount` or `rating`, in place of `weight`
    """

    def __init__(
        self, db: duckdb.DuckDBPyConnection, table: Table, zone: str, date_order: str | None
    ) -> None:
        self.db = db
        self.table = table
        self.zone = zone
        self.date_order = date_order
        self.has_unusual: set[str] = set()  # of "times" and "numbers"
        self.day_counts: tuple[bool | None, ...] = None, True  # as day_counts.sql gives them
        self.decimal_marks: dict[str, str] = {}

    def run(self, query: Callable[[], str]) -> None:
        """Whatever needs parsing or checking gets it now, so that faults are found here."""
        self.table.retried(lambda: self._run(Sql(query())))

    def has_only_small_times(self) -> bool:
        """Whether the times are numbers too small to be seconds since 1970."""
        query = "SELECT max(time) BETWEEN '1970-01-01 00:00:01' AND '1970-03-01' FROM read_batch"
        return self.parses_time and bool(scalar(self.db, query))

    def _run(self, rows: Sql) -> None:
        self.rows = rows
        relation = self.db.sql(rows)
        self.types = dict(zip(relation.columns, map(str, relation.types), strict=True))
        self.numbers = [
            n for n in (*_LENGTHS, *_WEIGHTS) if self.types.get(n, "INTERVAL") != "INTERVAL"
        ]
        self.lacks_zone = bool(re.fullmatch(r"TIMESTAMP\w*", self.types.get("time", "")))
        self.parses_time = "time" in self.types and not self._has_plain_times()
        # The first reading is the fastest. A row that needs more stops it, and it starts again.
        while True:
            try:
                return self._create()
            except duckdb.InvalidInputException as error:
                if not (
                    fault := re.match(r"(?s)[\w ]+: unreadable (\w+) ?(\w*): (.*)", str(error))
                ):
                    raise
                problem, column, value = fault.groups()
                if not self._adapt(problem, column, value):
                    line = self.table.line_of(value)
                    place = f"{self.table.source}, line {line}" if line else self.table.source
                    message = f"{place}: {_PROBLEMS[problem].format(value[:60])}"
                    raise UnreadableError(message) from error

    def _create(self) -> None:
        parses_numbers = not all(_NUMBER.fullmatch(self.types[name]) for name in self.numbers)
        needs_order = "is_liked" in self.types or "cell_0" in self.types
        if self.table.is_text or self.parses_time or needs_order or parses_numbers:
            scripts.run(self.db, "readers/parse_rows", rows=Sql(self._select()))
            if self.parses_time:
                self.lacks_zone = scalar(self.db, "SELECT EXISTS (FROM read_rows WHERE lacks_zone)")
            return
        self.db.execute(f"CREATE OR REPLACE TEMP VIEW read_batch AS {self._select()}")
        if self.types.keys() & _WEIGHTS:
            scalar(self.db, "SELECT max(weight) FROM read_batch")  # Stops at a wrong one.

    def _adapt(self, problem: str, column: str, value: str) -> bool:
        """Learn from the other rows how to read this value, if they tell."""
        if problem == "unusual":
            self.has_unusual.add(column)
        elif problem == "day_count":
            [self.day_counts] = scripts.run(self.db, "readers/day_counts", rows=self.rows)
        elif problem == "order":
            [(self.date_order,)] = scripts.run(self.db, "readers/date_order", rows=self.rows)
            return self.date_order is not None
        elif problem == "mark" and (mark := self._decimal_mark(column, value[-4])):
            self.decimal_marks[column] = mark
        else:
            return False
        return True

    def _decimal_mark(self, column: str, doubtful: str) -> str | None:
        """The column's decimal mark, given the one in a number such as 1,112 or 1.112."""
        if column == "rating":
            return doubtful
        [(shown, has_whole_numbers)] = scripts.run(
            self.db, "readers/decimal_mark", rows=self.rows, column=Sql(identifier(column))
        )
        if column.startswith(("ms_", "count")):  # These have no decimals.
            return shown or ("." if doubtful == "," else None)
        may_group = self.table.may_have_decimal_commas and has_whole_numbers
        return shown or ("." if doubtful == "." and not may_group else None)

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
        if "offline_time" in columns:
            columns["upload_time"] = columns["time"]
        for unit, ms in (("ms", 1), ("seconds", 1000)):
            if columns.pop(f"{unit}_played", None):
                columns["ms_played"] = self._ms(f"{unit}_played", ms)
            if columns.pop(f"{unit}_before_time", None):
                before = self._ms(f"{unit}_before_time", ms)
                columns["time"] += f" - to_milliseconds(coalesce({before}, 0))"
        for name in self.types.keys() & _WEIGHTS:
            del columns[name]
            columns["weight"] = f"checked_weight({name}_number, {identifier(name)}, '{name}')"
        # In a SELECT of their own, numbers are parsed once however often they are used.
        if numbers := {f"{name}_number": self._number(name) for name in self.numbers}:
            rows = Sql(f"SELECT *, {aliased(numbers)} FROM ({rows})")
        rows = Sql(f"SELECT {aliased(columns)} FROM ({rows})")
        return (
            scripts.text("readers/offline_plays", rows=rows) if "upload_time" in columns else rows
        )

    def _has_plain_times(self) -> bool:
        """Timestamps, dates or epochs: not text, nor numbers such as 20210304 and 44259.5."""
        if _NUMBER.fullmatch(self.types["time"]):
            return bool(scalar(self.db, scripts.text("readers/are_epochs", rows=self.rows)))
        return self.types["time"].startswith(("TIMESTAMP", "DATE"))

    def _with_times(self) -> Sql:
        known = {"zone": self.zone, "date_order": self.date_order or ""}
        rows = Sql(scripts.text("readers/usual_times", rows=self.rows, **known))
        if "times" not in self.has_unusual:
            return Sql(scripts.text("readers/no_other_times", rows=rows))
        days = dict(zip(("are_day_counts", "has_day_fractions"), self.day_counts, strict=True))
        return Sql(scripts.text("readers/other_times", rows=rows, **known, **days))

    def _ms(self, name: str, ms_per_unit: int) -> str:
        if self.types[name] == "INTERVAL":
            return f"epoch_ms({name})"
        return f"to_ms({name}_number, {ms_per_unit})"

    def _number(self, name: str) -> str:
        problem = name if name in _WEIGHTS else "played"
        if _NUMBER.fullmatch(self.types[name]):
            return f"{identifier(name)}::DOUBLE"
        text, mark = f"{identifier(name)}::VARCHAR", literal(self.decimal_marks.get(name, ""))
        otherwise = f"unreadable('unusual numbers', {text})"
        if "numbers" in self.has_unusual:
            otherwise = f"other_number({text}, {mark}, '{name}', '{problem}')"
            if name in _LENGTHS:
                unit = 1 if name.startswith("ms_") else 1000
                otherwise = f"coalesce(clock_to_ms({text}) / {unit}, {otherwise})"
        return f"to_number({text}, {mark}, {otherwise})"


def _cleaned(name: str, types: dict[str, str]) -> str:
    kind, column = types[name], identifier(name)
    if name.startswith((ATTRIBUTE, "cell_")):
        is_float = name.startswith(ATTRIBUTE) and kind in ("FLOAT", "DOUBLE")
        return f"float_to_text({column})" if is_float else f"{column}::VARCHAR"
    if kind.endswith("]"):  # A list of liked items gives a row each. Any other gives its first.
        is_finest = name.removesuffix("_id") == finest_level(types)
        return f"unnest({column})::VARCHAR" if is_finest else f"{column}[1]::VARCHAR"
    if kind == "BLOB":
        return f"decode({column})"
    keeps_type = name.startswith(("is_", "former_")) or _NUMBER.fullmatch(kind)
    return column if keeps_type else f"{column}::VARCHAR"
