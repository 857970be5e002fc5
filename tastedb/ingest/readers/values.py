"""Gives a SELECT's fields their common types: text, milliseconds, and times in UTC."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import Template

import duckdb

from tastedb.errors import TasteError
from tastedb.ingest.readers.table import aliased, literal

MACROS = Path(__file__).with_name("macros.sql").read_text("utf-8")
_TIMES = Template(Path(__file__).with_name("times.sql").read_text("utf-8"))
_ABSOLUTE = r"(?i)\s*-?\d{9,}(\.\d*)?\s*|.*:\d\d.*(z|utc|gmt|[+-]\d\d?:?\d*)\s*|\D*|0"
_PROBLEMS = {
    "time": "{!r} cannot be read as a time; correct it, or choose the column with --map time=COLUMN",
    "number": "{!r} cannot be read as a time played",
    "point": "the point in {!r} could mark decimals or thousands; save the column as plain numbers",
    "order": "{!r} could have the day or the month first; say --date-order dmy or --date-order mdy",
}


class UnreadableError(TasteError):
    """A value that cannot be read, before its place is known."""

    def __init__(self, problem: str, value: str) -> None:
        super().__init__(_PROBLEMS[problem].format(value[:60]))
        self.value = value


@dataclass
class Conversion:
    """The way from `rows` to the common columns.

    Besides fields, `rows` may have `seconds_played`, and `ms_before_time` or
    `seconds_before_time` where play started that long before `time`.
    """

    db: duckdb.DuckDBPyConnection
    rows: str
    zone: str
    date_order: str | None
    is_serial: bool | None = None
    serial_has_time: bool = True

    def __post_init__(self) -> None:
        relation = self.db.sql(self.rows)
        self.types = dict(zip(relation.columns, map(str, relation.types), strict=True))

    def run(self, name: str, may_be_view: bool) -> None:
        """Run it. What only the whole column can settle is looked up when a row first needs it."""
        self.is_stored = self._parses_text() or not may_be_view
        shape = "TABLE" if self.is_stored else "VIEW"
        try:
            self.db.execute(f"CREATE TEMP {shape} {name} AS {self._sql()}")
        except duckdb.InvalidInputException as error:
            if not (fault := re.match(r"(?s)[\w ]+: unreadable (\w+): (.*)", str(error))):
                raise
            if fault[1] == "serial":
                self._settle_serial()
            elif fault[1] != "order" or not self._settle_date_order():
                raise UnreadableError(fault[1], fault[2]) from error
            self.run(name, may_be_view)

    def notes(self, is_documented: bool) -> list[str]:
        if not self._lacks_zone():
            return []
        why = ", as the source documents" if is_documented else "; --timezone changes that"
        return [f"Times without a zone were read as {self.zone}{why}."]

    def _lacks_zone(self) -> bool:
        """Whether the first times name no zone."""
        kind = self.types.get("time", "")
        if kind != "VARCHAR":
            return kind.startswith("TIMESTAMP") and "ZONE" not in kind
        sample = f"SELECT time FROM ({self.rows}) WHERE time IS NOT NULL LIMIT 100"
        return not all(re.fullmatch(_ABSOLUTE, t) for (t,) in self.db.execute(sample).fetchall())

    def _parses_text(self) -> bool:
        parsed = ("time", "ms_played", "seconds_played")
        return any(name in self.types and not self._is_typed(name) for name in parsed)

    def _is_typed(self, name: str) -> bool:
        return bool(re.match("TIMESTAMP|DATE|U?[A-Z]*INT|DOUBLE|FLOAT|DECIMAL", self.types[name]))

    def _sql(self) -> str:
        rows = f"({self.rows})"
        columns = {name: _cleaned(name, kind) for name, kind in self.types.items()}
        if "seconds_played" in columns:
            del columns["seconds_played"]
            columns["ms_played"] = self._ms("seconds_played", 1000)
        elif "ms_played" in columns:
            columns["ms_played"] = self._ms("ms_played", 1)
        if "time" in columns:
            kind = self.types["time"]
            if kind == "DATE":
                columns |= {"time": "time::TIMESTAMP", "has_time_of_day": "false"}
            elif "ZONE" in kind:
                columns["time"] = "make_timestamp(epoch_us(time))"
            elif kind.startswith("TIMESTAMP"):
                columns["time"] = f"to_utc(time::TIMESTAMP, {literal(self.zone)})"
            elif self._is_typed("time"):
                columns["time"] = "from_epoch(time::DOUBLE)"
            else:
                columns |= {"time": "moment", "has_time_of_day": "has_time_of_day"}
                rows = f"({self._times(f'SELECT *, time::VARCHAR AS stamp FROM {rows}')})"
        for name, unit in (("ms_before_time", 1), ("seconds_before_time", 1000)):
            if columns.pop(name, None):
                columns["time"] += f" - to_milliseconds(coalesce({self._ms(name, unit)}, 0))"
        return f"SELECT {aliased(columns)} FROM {rows}"

    def _times(self, rows: str) -> str:
        return _TIMES.substitute(
            rows=rows,
            zone=literal(self.zone),
            date_order=literal(self.date_order or ""),
            is_serial="NULL::BOOLEAN" if self.is_serial is None else self.is_serial,
            serial_has_time=self.serial_has_time,
        )

    def _ms(self, name: str, unit: int) -> str:
        """A negative length stands for an unknown one."""
        length = f"to_ms({name}::VARCHAR, {unit})"
        if self.types[name] == "INTERVAL":
            length = f"epoch_ms({name})"
        elif self._is_typed(name):
            length = f"try_cast({name}::DOUBLE * {unit} AS BIGINT)"
        return f"nullif(greatest({length}, -1), -1)"

    def _settle_serial(self) -> None:
        numbers = f"SELECT try_cast(replace(time, ',', '.') AS DOUBLE) AS n FROM ({self.rows})"
        query = f"SELECT max(n) < 80000, bool_or(n % 1 > 0) FROM ({numbers}) WHERE isfinite(n)"
        self.is_serial, self.serial_has_time = self.db.execute(query).fetchall()[0]

    def _settle_date_order(self) -> bool:
        """A number over 12 shows which of the first two is the day."""
        query = rf"""
            SELECT max(try_cast(part.a AS INT)) > 12, max(try_cast(part.b AS INT)) > 12
            FROM (
                SELECT regexp_extract(
                    time::VARCHAR, '^\D*(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d\d', ['a', 'b']
                ) AS part FROM ({self.rows})
            )"""
        day_first, month_first = self.db.execute(query).fetchall()[0]
        if day_first != month_first:
            self.date_order = "dmy" if day_first else "mdy"
        return self.date_order is not None


def _cleaned(name: str, kind: str) -> str:
    if name.startswith("is_") or (
        name.endswith("_id") and re.fullmatch("U?[A-Z]*INT(EGER)?", kind)
    ):
        return name
    if kind.endswith("]"):  # of a list of artists or genres, the first
        return f"{name}[1]::VARCHAR"
    if kind in ("DOUBLE", "FLOAT"):  # pandas turns whole numbers into floats around a gap
        return rf"CASE WHEN isfinite({name}) THEN regexp_replace({name}::VARCHAR, '\.0$', '') END"
    return f"decode({name})" if kind == "BLOB" else f"{name}::VARCHAR"
