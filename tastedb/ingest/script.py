"""Runs the SQL files of this folder."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.facts.script import Scripts
from tastedb.warehouse.quoting import rows
from tastedb.warehouse.scripts import SQL

run = Scripts(SQL / "scripts/ingest").run


def insert(db: DuckDBPyConnection, table: str, records: Sequence[tuple[Any, ...]]) -> None:
    if records:
        db.execute(f"INSERT INTO {table} {rows(records)}")
