"""Gives a warehouse every table and view of the graph, empty where missing or declared anew.

Each object carries a hash of its declaration, so the catalog alone tells which are tastedb's and
which are current.
"""

from functools import lru_cache
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.levels import LEVELS
from tastedb.pipeline.cache import digest
from tastedb.pipeline.graph import Graph
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.step import Model, Step, qualified
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.quoting import identifier, literal


class Stored(NamedTuple):
    kind: str
    schema_hash: str | None
    """Empty or None for a user's own object."""


def stored_objects(db: DuckDBPyConnection) -> dict[str, Stored]:
    return {name: Stored(*rest) for name, *rest in scripts.run(db, "pipeline/objects")}


@lru_cache(maxsize=4)
def schema_hashes(graph: Graph) -> dict[str, str]:
    """For each table, a hash of its declaration and of all those upstream."""
    hashes: dict[str, str] = {}
    for step in graph.steps:
        declaration: object = step.writes
        if isinstance(step, Model):
            comments = step.is_public and (step.comment, step.column_comments)
            declaration = step.code, step.writes, step.is_view, comments
        upstream = [hashes.get(table) for table in step.inputs]
        hashes |= dict.fromkeys(step.outputs, digest(declaration, step.per, upstream))
    return hashes


class Schema:
    """How a warehouse's objects differ from those that a graph declares."""

    def __init__(self, db: DuckDBPyConnection, graph: Graph) -> None:
        self.db, self.stored, self.wanted = db, stored_objects(db), schema_hashes(graph)
        ours = {name: found.schema_hash for name, found in self.stored.items() if found.schema_hash}
        self.taken = sorted(
            name
            for name in self.wanted.keys() & self.stored.keys() - ours.keys()
            if name.startswith("main.")
        )
        """The names in `main` that a user's own object has."""
        self.unwanted = ours.keys() - self.wanted.keys()
        self.outdated = [
            step
            for step in graph.steps
            if any(ours.get(t) != self.wanted[t] and t not in self.taken for t in step.outputs)
        ]

    @property
    def is_current(self) -> bool:
        return not self.unwanted and not self.outdated

    def update(self) -> None:
        if self.is_current:
            return
        db = self.db
        db.begin()
        create_core_schema(db)
        for name in self.unwanted:
            self._drop(name)
        for step in self.outdated:
            try:
                self._create(step)
            except duckdb.ProgrammingError as error:
                raise TasteError(f"{step.origin}: {error}") from error
        tables = [*self.unwanted, *(table for step in self.outdated for table in step.outputs)]
        # Keys that were given for good are lost with their table, and every result holds them.
        is_total = any(s is LEDGER or any(t.is_permanent for t in s.writes) for s in self.outdated)
        steps = [step.name for step in self.outdated]
        scripts.run(db, "pipeline/forget_builds", steps=steps, tables=tables, is_total=is_total)
        db.commit()

    def _drop(self, name: str) -> None:
        if name in self.stored:
            self.db.execute(f"DROP {self.stored[name].kind} {name}")

    def _create(self, step: Step) -> None:
        for table in step.writes:
            name = qualified(table.name)
            if step is LEDGER and self.stored.get(name) == ("TABLE", self.wanted[name]):
                continue
            self._drop(name)
            if not isinstance(step, Model):
                self.db.execute(f"CREATE TABLE {name} ({table.columns})")
            elif step.is_view:
                return create_view(self.db, name, step, self.wanted[name])
            else:
                self.db.execute(f"CREATE TABLE {name} AS SELECT * FROM (\n{step.sql}\n) LIMIT 0")
            mark(self.db, name, self.wanted[name])


def create_core_schema(db: DuckDBPyConnection) -> None:
    db.execute("CREATE SCHEMA IF NOT EXISTS tastedb_core")
    db.execute(f'CREATE TYPE IF NOT EXISTS tastedb_core."level" AS ENUM {LEVELS}')


def create_view(db: DuckDBPyConnection, name: str, model: Model, schema_hash: str) -> None:
    alias = identifier(f"tastedb {name} {schema_hash}")
    statements = [f"CREATE OR REPLACE VIEW {name} AS SELECT * FROM (\n{model.sql}\n) AS {alias}"]
    if name.startswith("main."):
        statements.append(f"COMMENT ON VIEW {name} IS {literal(model.comment)}")
        statements += [
            f"COMMENT ON COLUMN {name}.{identifier(column)} IS {literal(comment)}"
            for column, comment in model.column_comments.items()
        ]
    db.execute(";\n".join(statements))


def mark(db: DuckDBPyConnection, table: str, schema_hash: str) -> None:
    db.execute(f"COMMENT ON TABLE {CATALOG}.{table} IS 'tastedb {schema_hash}'")
