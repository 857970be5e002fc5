"""Shows a step only the rows of the partition being built: one scope, or some of the users.

The step's SQL is left as it is. Views of the same names stand before the tables in the search path.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.pipeline.step import Step, enum, qualified
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.quoting import literal

SCHEMAS = ("main", "tastedb_core", "tastedb_raw")


@dataclass(frozen=True)
class Partition:
    """The rows that meet `condition`, in every table that has `column`."""

    column: str = ""
    condition: str = "true"

    @classmethod
    def of_scope(cls, scope: str) -> Partition:
        # Compared with text, an ENUM would be read in full, and turned into text row by row.
        return cls("scope", f"scope = try(cast_to_type({literal(scope)}, scope))")

    @classmethod
    def of_changed_users(cls, db: DuckDBPyConnection, step: Step) -> Partition:
        """The listeners who have come, gone or changed since `step` was last built."""
        scripts.run(db, "pipeline/changed_users", step=step.name, listeners=_listeners(step))
        return cls("user_key", "user_key IN (FROM temp.changed_users)")

    def record_listeners(self, db: DuckDBPyConnection, step: Step) -> int:
        """Note this partition's listeners as built by `step`, and count them."""
        tables = {"listeners": _listeners(step), "partition": scripts.Sql(self.condition)}
        return scripts.run(db, "pipeline/record_listeners", step=step.name, **tables)[0][0]

    @contextmanager
    def alone(self, db: DuckDBPyConnection, tables: Iterable[str]) -> Iterator[None]:
        """Inside the block, `tables` seem to hold this partition and nothing else."""
        if not self.column:
            yield
            return
        statements = ["DETACH DATABASE IF EXISTS shown", "ATTACH ':memory:' AS shown"]
        statements += [f"CREATE SCHEMA IF NOT EXISTS shown.{schema}" for schema in SCHEMAS]
        statements += [
            f"CREATE VIEW shown.{table} AS FROM {CATALOG}.{table} WHERE {self.condition}"
            for table in tables
            if self.column in db.sql(f"FROM {table}").columns
        ]
        path = ",".join(f"{db}.{schema}" for db in ("shown", CATALOG) for schema in SCHEMAS)
        db.execute(";".join([*statements, f"SET search_path = '{path}'"]))
        try:
            yield
        finally:
            with suppress(duckdb.FatalException):  # which would hide the step's own error
                db.execute(f"USE {CATALOG}.main")


def admit_scope(db: DuckDBPyConnection, table: str, scope: str) -> None:
    """Where `table` has its scopes as an ENUM, add a user's own scope to it."""
    [kind] = db.sql(f"SELECT scope FROM {table}").types
    known: Any = dict(kind.children)["values"] if kind.id == "enum" else [scope]
    if scope not in known:
        db.execute(f"ALTER TABLE {table} ALTER scope TYPE {enum([*known, scope])}")


def _listeners(step: Step) -> scripts.Sql:
    return scripts.Sql(qualified(step.listeners))
