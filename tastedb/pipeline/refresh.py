"""A refresh: the steps that a request needs, run on one draft and published together."""

import pkgutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Thread

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.scopes import BUILT_IN
from tastedb.pipeline.executors import Executor
from tastedb.pipeline.graph import BY_DEFAULT, FAMILIES, ON_REQUEST, Graph, graph
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.runner import Outcome, Progress, Runner
from tastedb.pipeline.schema import Schema
from tastedb.pipeline.step import PythonStep, Step, qualified
from tastedb.warehouse.scopes import named_scope
from tastedb.warehouse.store import Draft, Store

TRIES = 3

RunStep = Callable[[Runner, Step], object]
"""Calls `runner.run(step)`. An orchestrator passes one that does so inside a task."""


@dataclass(frozen=True)
class Refreshed:
    outcomes: list[Outcome]
    """Empty if there was nothing to do."""
    taken: Sequence[str] = ()
    """The names in `main` that a user's own object has."""

    @property
    def built(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.outcome == "built"]

    def summary(self) -> list[str]:
        """What was done, and what the steps have to say, in sentences."""
        theirs = [
            f"{name} is yours, so tastedb's table of that name is left out." for name in self.taken
        ]
        if not self.outcomes:
            return ["Everything is up to date.", *theirs]
        seconds = sum(outcome.seconds for outcome in self.outcomes)
        scopes_of: dict[str, list[str]] = {}
        for outcome in self.built:
            if outcome.note:
                scopes_of.setdefault(outcome.note, []).append(outcome.scope)
        return [
            f"Built {len(self.built)} of {len(self.outcomes)} steps in {seconds:.1f} s.",
            *(
                f"{', '.join(scopes)}: {note}" if any(scopes) else note
                for note, scopes in scopes_of.items()
            ),
            *theirs,
        ]


@dataclass(frozen=True)
class Refresh:
    only: Sequence[str] = ()
    scopes: Sequence[str] = ()
    progress: Progress = lambda label, done: None
    run_step: RunStep = Runner.run
    executor: Executor = field(default_factory=Executor)
    graph: Graph = field(default_factory=graph)

    def __post_init__(self) -> None:
        for family in self.only:
            if family not in FAMILIES:
                choices = ", ".join((*BY_DEFAULT, *ON_REQUEST))
                raise UsageError(f"There is no family {family!r}. Choose from: {choices}.")
        for scope in self.scopes:
            named_scope(BUILT_IN, scope)

    @property
    def plan(self) -> list[Step]:
        return self.graph.plan(self.only or BY_DEFAULT)

    def publish(self, store: Store) -> Refreshed:
        """Bring the warehouse up to date. If it is already, nothing is copied."""
        with store.read() as db:
            if self._current_ledger(schema := Schema(db, self.graph)):
                return Refreshed([], schema.taken)
        # Copying the file and importing the kernels take about as long as each other.
        importing = Thread(target=_import_steps, args=[self.plan])
        importing.start()
        with store.write() as draft:
            importing.join()
            return self.apply(draft)

    def snapshot(self, store: Store) -> tuple[DuckDBPyConnection, list[str]]:
        """A connection whose results agree with its facts, and the scopes asked for, else all."""
        for _ in range(TRIES):  # a load may come between the refresh and the read
            self.publish(store)
            db = store.read()
            if (ledger := self._current_ledger(Schema(db, self.graph))) and ledger.scopes:
                return db, list(dict.fromkeys(self.scopes)) or ledger.scopes
            db.close()
            if ledger:
                raise TasteError(f"{store.path} has no likes, and no plays that count as listens.")
        raise TasteError(f"{store.path} keeps changing. Try again when the loads have ended.")

    def apply(self, draft: Draft) -> Refreshed:
        (schema := Schema(draft.db, self.graph)).update()
        runner = Runner(draft.db, self.graph, self.scopes, self.progress, self.executor)
        for step in self.plan:
            self.run_step(runner, step)
        self._require_data(runner.ledger)
        runner.finish()
        return Refreshed(runner.outcomes, schema.taken)

    def start_over(self, draft: Draft) -> Refreshed:
        """Build anew all that was ever built, so that no table keeps anything from before."""
        Schema(draft.db, self.graph).update()
        requested = Ledger(draft.db, self.graph).requested_families
        draft.db.execute("UPDATE tastedb_core.ledger_builds SET input_hash = '', lineage_hash = ''")
        for step in self.graph.steps:
            for table in step.writes:
                if table.is_permanent:
                    draft.db.execute(f"TRUNCATE {qualified(table.name)}")
        return replace(self, only=[*BY_DEFAULT, *requested]).apply(draft)

    def _current_ledger(self, schema: Schema) -> Ledger | None:
        """The ledger, provided that there is nothing to do."""
        if not schema.is_current:
            return None
        ledger = Ledger(schema.db, self.graph)
        if not ledger.is_current(self.plan, self.scopes):
            return None
        self._require_data(ledger)
        return ledger

    def _require_data(self, ledger: Ledger) -> None:
        missing = [scope for scope in self.scopes if scope not in ledger.scopes]
        if missing and any(step.per == "scope" for step in self.plan):
            raise UsageError(
                f"There is no data for {', '.join(missing)}. "
                f"Scopes with data: {', '.join(ledger.scopes) or 'none'}."
            )


def _import_steps(steps: Sequence[Step]) -> None:
    with suppress(Exception):  # the step meets the same error, and reports it
        for step in steps:
            if isinstance(step, PythonStep):
                pkgutil.resolve_name(step.call)
