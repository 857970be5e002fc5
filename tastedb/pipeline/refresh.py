"""A refresh: the steps that a request needs, run on one draft and published together."""

import pkgutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tastedb.domain.errors import UsageError
from tastedb.domain.scopes import SCOPES
from tastedb.pipeline.graph import BY_DEFAULT, ON_REQUEST, Graph, graph
from tastedb.pipeline.ledger import Ledger
from tastedb.pipeline.runner import Outcome, Progress, Runner
from tastedb.pipeline.shape import reshape, shapes, stored_shapes
from tastedb.pipeline.step import PythonStep, Step
from tastedb.warehouse.store import Draft, Store

RunStep = Callable[[Runner, Step], object]
"""Calls `runner.run(step)`. An orchestrator passes one that does so inside a task."""


@dataclass(frozen=True)
class Refreshed:
    outcomes: list[Outcome]
    """Empty if there was nothing to do."""

    @property
    def built(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.outcome == "built"]

    def summary(self) -> list[str]:
        """What was done, and what the steps have to say, in sentences."""
        if not self.built:
            return ["Everything is up to date."]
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
        ]


@dataclass(frozen=True)
class Refresh:
    only: Sequence[str] = ()
    scopes: Sequence[str] = ()
    progress: Progress = lambda label, done: None
    run_step: RunStep = Runner.run
    steps: Graph | None = None

    def __post_init__(self) -> None:
        _require_known("family", self.only, (*BY_DEFAULT, *ON_REQUEST))
        _require_known("scope", self.scopes, SCOPES)

    @property
    def graph(self) -> Graph:
        return self.steps or graph()

    @property
    def plan(self) -> list[Step]:
        return self.graph.plan(self.only or BY_DEFAULT)

    def publish(self, store: Store) -> Refreshed:
        """Bring the warehouse up to date. If it is already, nothing is copied."""
        with store.read() as db:
            if stored_shapes(db) == shapes(self.graph):
                ledger = Ledger(db, self.graph)
                if ledger.is_current(self.plan, self.scopes):
                    self._require_data(ledger)
                    return Refreshed([])
        with ThreadPoolExecutor(1) as pool:
            # Copying the file and importing the kernels take about as long as each other.
            importing = pool.submit(self._import_steps)
            with store.write() as draft:
                importing.result()
                return self.apply(draft)

    def _import_steps(self) -> None:
        for step in self.plan:
            if isinstance(step, PythonStep):
                pkgutil.resolve_name(step.call)

    def apply(self, draft: Draft) -> Refreshed:
        reshape(draft.db, self.graph)
        runner = Runner(draft.db, self.graph, self.scopes, self.progress)
        for step in self.plan:
            self.run_step(runner, step)
        self._require_data(runner.ledger)
        runner.finish()
        return Refreshed(runner.outcomes)

    def _require_data(self, ledger: Ledger) -> None:
        missing = [scope for scope in self.scopes if scope not in ledger.scopes]
        if missing and any(step.per == "scope" for step in self.plan):
            raise UsageError(
                f"There is no data for {', '.join(missing)}. "
                f"Scopes with data: {', '.join(ledger.scopes) or 'none'}."
            )


def _require_known(kind: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise UsageError(f"There is no {kind} {name!r}. Choose from: {', '.join(known)}.")
