"""A refresh: the steps that a request needs, run on one draft and published together."""

import json
import logging
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.scopes import BUILT_IN
from tastedb.pipeline import imports
from tastedb.pipeline.definitions import graph_of
from tastedb.pipeline.executors import Executor
from tastedb.pipeline.graph import BY_DEFAULT, FAMILIES, ON_REQUEST, Graph, graph
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.ledger_tables import LEDGER
from tastedb.pipeline.outcomes import Refreshed
from tastedb.pipeline.own_steps import OwnModel, OwnStep
from tastedb.pipeline.runner import Progress, Runner
from tastedb.pipeline.schema import Schema
from tastedb.pipeline.step import PythonStep, Step, qualified
from tastedb.warehouse import definitions, scripts
from tastedb.warehouse.connection import is_unmigrated
from tastedb.warehouse.scopes import named_scope, scopes_of
from tastedb.warehouse.store import Draft, Store

__all__ = ["Refresh", "Refreshed"]

TRIES = 3

log = logging.getLogger("tastedb")

RunStep = Callable[[Runner, Step], object]
"""Calls `runner.run(step)`. An orchestrator passes one that does so inside a task."""


@dataclass(frozen=True)
class Refresh:
    only: Sequence[str] = ()
    scopes: Sequence[str] = ()
    progress: Progress = lambda label, done: None
    with_models: bool = False
    """Whether a user's own models are built too: with `only`, those that need no other family."""
    is_strict: bool = True
    """Whether it is an error that one of `scopes` has no data."""
    keeps_history: bool = True
    skips_too_large: bool = False
    """Whether a family that cannot fit in memory is left out, so that the write goes through."""
    run_step: RunStep = Runner.run
    executor: Executor = field(default_factory=Executor)
    graph_of: Callable[[DuckDBPyConnection], Graph] = graph_of

    def check(self, store: Store) -> None:
        """Refuse a family or scope that the warehouse, if there is one yet, does not know."""
        scopes, models = BUILT_IN, []
        if store.exists():
            with store.read() as db:
                scopes, models = scopes_of(db), [d.name for d in definitions.stored(db, "model")]
        for family in self.only:
            if family not in (*FAMILIES, *models):
                choices = ", ".join((*BY_DEFAULT, *ON_REQUEST, *models))
                raise UsageError(f"There is no family {family!r}. Choose from: {choices}.")
        for scope in self.scopes:
            named_scope(scopes, scope)

    def plan(self, graph: Graph) -> list[Step]:
        families = [*(self.only or BY_DEFAULT)]
        planned = {step.name for step in graph.plan(families)}
        for step in graph.own_steps if self.with_models else ():
            needed = (s for s in graph.plan([step.family]) if not isinstance(s, OwnModel))
            if not self.only or all(s.name in planned for s in needed):
                families.append(step.family)
        return graph.plan(families)

    def publish(self, store: Store) -> Refreshed:
        """Bring the warehouse up to date. If it is already, nothing is copied."""
        if self.only or self.scopes:
            self.check(store)
        with store.read() as db:
            if idle := self.if_current(db):
                ledger, schema = idle
                if not any(step.is_volatile for step in self.plan(ledger.graph)):
                    return Refreshed([], schema.taken)
        planned = graph().plan(self.only or BY_DEFAULT)
        imports.start(step.call for step in planned if isinstance(step, PythonStep))
        try:
            with store.write() as draft:
                return self.apply(draft)
        finally:
            imports.finish()

    def snapshot(self, store: Store) -> tuple[DuckDBPyConnection, list[str]]:
        """A connection whose results agree with its facts, and the scopes asked for, else all."""
        for _ in range(TRIES):  # a load may come between the refresh and the read
            refreshed = self.publish(store)
            if not self.scopes or refreshed.failures.keys() & self.scopes:
                refreshed.raise_failures()
            db = store.read()
            if (current := self.if_current(db, refreshed.failures)) and (
                scopes := current[0].scopes
            ):
                return db, list(dict.fromkeys(self.scopes)) or scopes
            db.close()
            if current:
                raise TasteError(f"{store.path} has no likes, and no plays that count as listens.")
        raise TasteError(f"{store.path} keeps changing. Try again when the loads have ended.")

    def apply(self, draft: Draft) -> Refreshed:
        graph = self.graph_of(draft.db)
        (schema := Schema(draft.db, graph)).update()
        runner = Runner(draft.db, graph, self.scopes, self.progress, self.executor, draft.scratch)
        plan = self.plan(graph)
        last_built_in = next(step for step in reversed(plan) if not isinstance(step, OwnStep))
        first_with_arrays = next(
            (step for step in plan if step.has_arrays and step.per == "scope"), None
        )
        left_out: Container[str] = ()
        for step in plan:
            if step is first_with_arrays:
                left_out = self._left_out(runner, plan)
            if step.family not in left_out:
                self.run_step(runner, step)
            # Before a user's models, so that they can read this refresh's figures.
            if step is last_built_in and self.keeps_history:
                _record_history(runner)
        self._require_data(runner.ledger, runner.failures)
        runner.ledger.requested_families |= set(self.only).intersection(ON_REQUEST)
        runner.finish()
        return Refreshed(runner.outcomes, schema.taken, runner.failures, not schema.is_current)

    def _left_out(self, runner: Runner, plan: Sequence[Step]) -> Container[str]:
        too_large = runner.too_large(plan)
        for family, error in reversed(too_large.items()):
            if not self.skips_too_large:
                raise error
            log.warning("The results of %s are left empty until a refresh. %s", family, error)
        return too_large

    def start_over(self, draft: Draft) -> Refreshed:
        """Empty every result, so that none keeps anything, and build what is asked for anew."""
        db, graph = draft.db, self.graph_of(draft.db)
        Schema(db, graph).update()
        requested = Ledger(db, graph).requested_families
        own = [step.family for step in graph.own_steps]
        again = replace(
            self, only=[*BY_DEFAULT, *requested, *own], keeps_history=False, skips_too_large=True
        )
        for step in graph.steps:
            if isinstance(step, OwnStep):
                step.discard(db)
            elif step is not LEDGER:
                for table in step.declared_tables:
                    db.execute(f"TRUNCATE {qualified(table.name)}")
        scripts.run(db, "pipeline/start_over", planned=[step.name for step in again.plan(graph)])
        return again.apply(draft)

    def if_current(
        self, db: DuckDBPyConnection, ignoring: Container[str] = ()
    ) -> tuple[Ledger, Schema] | None:
        """None, unless the last builds agree with the facts and with the user's own tables."""
        if is_unmigrated(db) or not (schema := Schema(db, graph := self.graph_of(db))).is_current:
            return None
        ledger, plan = Ledger(db, graph), [s for s in self.plan(graph) if s.family not in ignoring]
        for step in plan:
            if isinstance(step, OwnStep):
                ledger.measure_sources(db, step, with_facts=False)
        if not ledger.is_current(plan, self.scopes):
            return None
        self._require_data(ledger, {})
        return ledger, schema

    def _require_data(self, ledger: Ledger, failures: dict[str, str]) -> None:
        missing = [name for name in self.scopes if name not in (*ledger.scopes, *failures)]
        if missing and self.is_strict and any(s.per == "scope" for s in self.plan(ledger.graph)):
            raise UsageError(
                f"There is no data for {', '.join(missing)}. "
                f"Scopes with data: {', '.join(ledger.scopes) or 'none'}."
            )


def _record_history(runner: Runner) -> None:
    own = {step.name for step in runner.graph.own_steps}
    if all(o.outcome == "skipped" or o.step in own for o in runner.outcomes):
        return
    steps = {
        "counted": "scope_users",
        "searched": "unique_fingerprints",
        "scored": "fingerprint_scores",
    }
    scopes = {
        role: [
            o.scope for o in runner.outcomes if o.step == step and o.scope not in runner.failures
        ]
        for role, step in steps.items()
    }
    settings = json.dumps(runner.ledger.settings, default=str)
    scripts.run(
        runner.db, "pipeline/record_history", run_id=runner.run_id, settings=settings, **scopes
    )
