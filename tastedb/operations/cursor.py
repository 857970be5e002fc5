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


def greatest(rows: DuckDBPyRelation, column: str) -> str | None:
    """Times in the future are passed over, or one wrong row would hide all that came after it."""
    values = rows.select(f"{typed(rows, column)} AS value")
    [kind], now = values.types, datetime.now(UTC)
    if kind.id == "date" or kind.id.startswith("timestamp"):
        latest = now if kind.id.endswith("zone") else now + FURTHEST_ZONE
        found = f"max(value) FILTER (value BETWEEN '0001-01-01' AND {literal(latest)}::TIMESTAMPTZ)"
    else:
        whole = "max(value)" if "int" in kind.id else "floor(max(value) FILTER (isfinite(value)))"
        found = f"{whole}::HUGEINT"
    return values.aggregate(f"({found})::VARCHAR").fetchall()[0][0]


def start(saved: str, lookback: float) -> Position:
    """`lookback` is in seconds for a time, in days for a date, else in the column's own unit."""
    if saved.removeprefix("-").isdigit():
        return int(saved) - math.ceil(lookback)
    if len(saved) == len("2024-01-31"):
        return date.fromordinal(max(date.fromisoformat(saved).toordinal() - math.ceil(lookback), 1))
    moment = datetime.fromisoformat(saved)
    since_year_1 = moment.replace(tzinfo=None) - datetime.min
    return moment - timedelta(seconds=min(lookback, since_year_1.total_seconds() // 1))
