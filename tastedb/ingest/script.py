"""Runs the SQL files of this folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.facts.script import Scripts
from tastedb.quoting import rows

run = Scripts(Path(__file__).parent).run


def insert(db: DuckDBPyConnection, table: str, records: Sequence[tuple[Any, ...]]) -> None:
    if records:
        db.execute(f"INSERT INTO {table} {rows(records)}")
