"""A source's cursor: the greatest value that a pull saw in a column, and where the next starts."""

import math
from datetime import UTC, date, datetime, timedelta

from duckdb import DuckDBPyRelation

from tastedb.domain.errors import TasteError
from tastedb.warehouse.quoting import identifier, literal

Position = int | date | datetime

NUMBER = r"-?\d+(\.\d*)?([eE][+-]?\d+)?"
DATE = r"\d{4}-\d\d-\d\d"
ZONED = r".*:\d\d(\.\d*)? ?(Z|[+-]\d\d(:?\d\d)?)"
# No zone's clock is further ahead of UTC than this.
FURTHEST_ZONE = timedelta(hours=14)
UNITS_PER_SECOND = 1, 10**3, 10**6, 10**9


def typed(rows: DuckDBPyRelation, column: str) -> str:
    """The column as SQL that sorts as numbers or times do, also where the source gave text."""
    name = identifier(column)
    values = rows.select(f"{name} AS value").filter("value IS NOT NULL")
    [kind] = values.types
    if kind.id == "varchar":
        for pattern, sql_type in [
            (NUMBER, "DECIMAL(38, 9)"),
            (DATE, "DATE"),
            (ZONED, "TIMESTAMPTZ"),
            (f"{DATE}.*", "TIMESTAMP"),
        ]:
            fits = f"regexp_full_match(value, '{pattern}') AND try(value::{sql_type}) IS NOT NULL"
            if not values.filter(f"NOT ({fits})").limit(1).fetchall():
                return f"{name}::{sql_type}"
    elif kind.id.endswith(("int", "integer", "float", "double", "decimal", "date")) or (
        kind.id.startswith("timestamp")
    ):
        return name
    raise TasteError(f"the cursor {column!r} must hold only numbers, only dates or only times.")


def greatest(rows: DuckDBPyRelation, column: str, saved: str | None = None) -> str | None:
    """Times in the future are passed over, or one wrong row would hide all that came after it."""
    values = rows.select(f"{typed(rows, column)} AS value")
    [kind], now = values.types, datetime.now(UTC)
    if kind.id == "date" or kind.id.startswith("timestamp"):
        latest = now if kind.id.endswith("zone") else now + FURTHEST_ZONE
        found = f"max(value) FILTER (value BETWEEN '0001-01-01' AND {literal(latest)}::TIMESTAMPTZ)"
        return values.aggregate(f"({found})::VARCHAR").fetchall()[0][0]
    if "int" not in kind.id:
        values = values.filter("isfinite(value)").select("floor(value) AS value")
    return _greatest_number(values, int((now + FURTHEST_ZONE).timestamp()), saved)


def _greatest_number(values: DuckDBPyRelation, latest: int, saved: str | None) -> str | None:
    """Numbers that end at a believable Unix time and then leap past twice today's are times too.

    A wrong guess loses nothing, since a cursor that is held back only reads more rows again.
    """
    earlier = [int(saved)] if saved and saved.isdigit() else []
    limits = [latest * units for units in UNITS_PER_SECOND]
    tops = [f"max(value) FILTER (value::DOUBLE <= {2 * limit})::HUGEINT" for limit in limits]
    [(top, *below)] = values.aggregate(", ".join(["max(value)::HUGEINT", *tops])).fetchall()
    for limit, found in zip(limits, below, strict=True):
        last = max([found or 0, *(value for value in earlier if value <= 2 * limit)])
        if limit // 2 <= last <= limit:
            return str(last)
    return None if top is None else str(top)


def start(saved: str, lookback: float) -> Position:
    """`lookback` is in seconds for a time, in days for a date, else in the column's own unit."""
    if saved.removeprefix("-").isdigit():
        return int(saved) - math.ceil(lookback)
    if len(saved) == len("2024-01-31"):
        return date.fromordinal(max(date.fromisoformat(saved).toordinal() - math.ceil(lookback), 1))
    moment = datetime.fromisoformat(saved)
    since_year_1 = moment.replace(tzinfo=None) - datetime.min
    return moment - timedelta(seconds=min(lookback, since_year_1.total_seconds() // 1))
