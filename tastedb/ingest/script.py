"""Runs the SQL files of this folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.quoting import literal, rows


def define(db: DuckDBPyConnection, **variables: str | int | None) -> None:
    """Set what SQL reads with `getvariable`."""
    for key, value in variables.items():
        db.execute(f"SET VARIABLE {key} = {value if isinstance(value, int) else literal(value)}")


def run(db: DuckDBPyConnection, name: str, **variables: str | int | None) -> list[tuple[Any, ...]]:
    """The rows of the last statement in NAME.sql."""
    define(db, **variables)
    return db.execute(Path(__file__).with_name(f"{name}.sql").read_text("utf-8")).fetchall()


def scalar(db: DuckDBPyConnection, sql: str) -> Any:
    return db.execute(sql).fetchall()[0][0]


def insert(db: DuckDBPyConnection, table: str, records: Sequence[tuple[Any, ...]]) -> None:
    if records:
        db.execute(f"INSERT INTO {table} {rows(records)}")
