"""Gives a warehouse every table and view of the graph, empty where missing or declared anew."""

from functools import lru_cache

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.levels import LEVELS
from tastedb.pipeline.cache import digest
from tastedb.pipeline.graph import Graph
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.marks import create_view, mark, stored_objects
from tastedb.pipeline.own_steps import OwnModel
from tastedb.pipeline.step import OWN_PAIRS, Model, Step, qualified
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import quoted


@lru_cache(maxsize=4)
def schema_hashes(graph: Graph) -> dict[str, str]:
    """For each table, a hash of its declaration, and for a model of those upstream too."""
    hashes: dict[str, str] = {}
    for step in graph.steps:
        declaration: object = step.writes, step.per
        if isinstance(step, Model):
            comments = step.is_public and (step.comment, step.column_comments)
            # A new scope changes the SQL of own_pairs, but must not empty the others' results.
            upstream = [hashes.get(table) for table in step.inputs if table != OWN_PAIRS]
            declaration = declaration, step.code, step.is_view, comments, upstream
        hashes |= dict.fromkeys(step.objects, digest(declaration))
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
            if not isinstance(step, OwnModel)
            and any(ours.get(t) != self.wanted[t] and t not in self.taken for t in step.outputs)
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
            self.db.execute(f"DROP {self.stored[name].kind} {quoted(name)}")

    def _create(self, step: Step) -> None:
        for table in step.writes:
            name = qualified(table.name)
            if (
                step is LEDGER
                and name in self.stored
                and self.stored[name].schema_hash == self.wanted[name]
            ):
                continue
            self._drop(name)
            if not isinstance(step, Model):
                self.db.execute(f"CREATE TABLE {name} ({table.columns})")
            elif step.is_view:
                return create_view(self.db, name, step, self.wanted[name])
            else:
                self.db.execute(f"CREATE TABLE {name} AS SELECT * FROM (\n{step.sql}\n) LIMIT 0")
                if step.per == "scope":
                    self.db.execute(f"ALTER TABLE {name} ADD IF NOT EXISTS scope VARCHAR")
            mark(self.db, name, self.wanted[name])


def create_core_schema(db: DuckDBPyConnection) -> None:
    db.execute("CREATE SCHEMA IF NOT EXISTS tastedb_core")
    db.execute(f'CREATE TYPE IF NOT EXISTS tastedb_core."level" AS ENUM {LEVELS}')
