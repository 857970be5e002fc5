"""Query results as plain dictionaries, ready for JSON."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

Record = dict[str, Any]


def records(db: DuckDBPyConnection, sql: str) -> list[Record]:
    result = db.execute(sql)
    names = [column[0] for column in result.description]
    return [dict(zip(names, map(_plain, row), strict=True)) for row in result.fetchall()]


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else value


def grouped(rows: Iterable[Record], column: str) -> defaultdict[Any, list[Record]]:
    """The rows under their value of `column`, which is taken out of them."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.pop(column)].append(row)
    return groups


def artist_of(item: Record) -> str | None:
    """The artist, where that says more than the item's name."""
    return None if item["artist"] == item["item_name"] else item["artist"]


def credited(item: Record) -> str:
    """A title alone fits many songs and albums."""
    return " by ".join(filter(None, [item["item_name"], artist_of(item)]))
