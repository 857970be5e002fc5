"""Runs the SQL files of a folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.warehouse.quoting import literal
from tastedb.warehouse.scripts import SQL


def define(db: DuckDBPyConnection, **variables: str | int | None) -> None:
    """Set what SQL reads with `getvariable`."""
    for key, value in variables.items():
        db.execute(f"SET VARIABLE {key} = {value if isinstance(value, int) else literal(value)}")


def scalar(db: DuckDBPyConnection, sql: str) -> Any:
    return db.execute(sql).fetchall()[0][0]


@dataclass(frozen=True)
class Scripts:
    folder: Path

    def text(self, name: str) -> str:
        return (self.folder / f"{name}.sql").read_text(encoding="utf-8")

    def run(
        self, db: DuckDBPyConnection, name: str, **variables: str | int | None
    ) -> list[tuple[Any, ...]]:
        """The rows of the last statement in NAME.sql."""
        define(db, **variables)
        return db.execute(self.text(name)).fetchall()


FACTS = Scripts(SQL / "scripts/facts")
