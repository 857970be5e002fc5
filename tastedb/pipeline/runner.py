"""Runs steps on a draft of the warehouse, skipping those that are unchanged."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from duckdb import DuckDBPyConnection

from tastedb.pipeline import narrowing
from tastedb.pipeline.checks import check_key, digests_of
from tastedb.pipeline.graph import ALWAYS, Graph
from tastedb.pipeline.job import Job
from tastedb.pipeline.ledger import HOLDINGS, WHOLE, Build, Ledger
from tastedb.pipeline.narrowing import Part
from tastedb.pipeline.step import Model, PythonStep, Step, qualified
from tastedb.warehouse.quoting import rows

if TYPE_CHECKING:
    from tastedb.pipeline.cluster import Cluster

Progress = Callable[[str, float], None]
"""Hears what is being built, and the share of it that is done."""


@dataclass
class Outcome:
    """A row of `runs`."""

    step: str
    scope: str
    started_at: datetime
    seconds: float = 0
    outcome: Literal["built", "skipped"] = "skipped"
    rows: int | None = None
    users: int | None = None
    note: str | None = None


class Runner:
    def __init__(
        self, db: DuckDBPyConnection, graph: Graph, scopes: Sequence[str], progress: Progress
    ) -> None:
        self.db, self.scopes, self.progress = db, scopes, progress
        self.ledger = Ledger(db, graph)
        self.outcomes: list[Outcome] = []
        self._measured_facts: set[str] = set()
        self._family, self._memo = "", dict[Hashable, Any]()
        narrowing.prepare(db)

    def run(self, step: Step, cluster: Cluster | None = None) -> list[Outcome]:
        """Bring one step up to date. Its parents must have been run."""
        if step.family != self._family:
            self._family, self._memo = step.family, {}
        self._measure_facts(step)
        for scope in self.ledger.emptied_scopes(step):
            self._remove(step, scope)
        parts = self.ledger.parts(step, self.scopes)
        outcomes = [self._run_part(step, scope, cluster) for scope in parts]
        self.outcomes += outcomes
        return outcomes

    def finish(self) -> None:
        self.ledger.save(self.db)
        runs = "tastedb_core.ledger_runs"
        self.db.execute(
            f"INSERT INTO {runs} SELECT (SELECT coalesce(max(run_id), 0) + 1 FROM {runs}), *"
            f" FROM ({rows(map(astuple, self.outcomes))})"
        )

    def _measure_facts(self, step: Step) -> None:
        for table in step.inputs:
            if table.startswith("tastedb_raw.") and table not in self._measured_facts:
                self._measured_facts.add(table)
                self.ledger.digests[table] = digests_of(self.db, table)

    def _remove(self, step: Step, scope: str) -> None:
        """Take out the results for a scope that no longer has data."""
        self._clear(step, Part.of_scope(self.db, scope))
        del self.ledger.builds[step.name, scope]
        for table in step.outputs:
            self.ledger.digests[table].pop(scope, None)

    def _run_part(self, step: Step, scope: str, cluster: Cluster | None) -> Outcome:
        outcome = Outcome(step.name, scope, datetime.now(UTC).replace(tzinfo=None))
        started = time.perf_counter()
        if not self.ledger.is_unchanged(step, scope):
            self._build(step, scope, cluster, outcome)
        build = self.ledger.builds[step.name, scope]
        build.facts_version = self.ledger.facts_version
        outcome.note, outcome.seconds = build.note, time.perf_counter() - started
        return outcome

    def _build(self, step: Step, scope: str, cluster: Cluster | None, outcome: Outcome) -> None:
        label = f"{step.name} {scope}".strip()
        self.progress(label, 0)
        part = self._part(step, scope)
        progress = partial(self.progress, label)
        job = Job(self.db, step, scope, part, self.ledger.settings, self._memo, progress)
        last = self.ledger.builds.get((step.name, scope))
        job.is_incremental = last is not None and last.recipe == self.ledger.recipe(step)
        if not _is_view(step):
            self._clear(step, part, job.is_incremental)
            if step.per == "user":
                outcome.users = part.record_listeners(step)
            if outcome.users != 0:
                part.narrow([*step.inputs, *step.outputs])
                _execute(job, cluster)
            outcome.rows = job.rows_written
        signature = self.ledger.signature(step, scope)
        for table in step.writes:
            check_key(self.db, qualified(table.name), table.key, part.condition)
            self._measure_output(step, qualified(table.name), scope, part)
        self.ledger.builds[step.name, scope] = Build(
            step.family, signature, self.ledger.recipe(step), 0, " ".join(job.notes) or None
        )
        outcome.outcome = "built"

    def _part(self, step: Step, scope: str) -> Part:
        if step.per == "scope":
            return Part.of_scope(self.db, scope)
        last = self.ledger.builds.get((step.name, scope))
        if step.per == "user" and last and last.recipe == self.ledger.recipe(step):
            return Part.of_changed_users(self.db, step)
        return Part(self.db)

    def _clear(self, step: Step, part: Part, is_incremental: bool = False) -> None:
        for table in () if _is_view(step) else step.writes:
            if not (table.is_permanent or (table.keeps_rows and is_incremental)):
                part.clear(qualified(table.name))

    def _measure_output(self, step: Step, table: str, scope: str, part: Part) -> None:
        digests = self.ledger.digests
        if step.per == "scope":
            digests[table].pop(scope, None)
            digests[table] |= digests_of(self.db, table, part.condition)
        elif step.per == "user" or (_is_view(step) and table != HOLDINGS):
            # Reading all of its rows would cost more than building it did.
            digests[table] = {WHOLE: self.ledger.signature(step, scope)}
        else:
            digests[table] = digests_of(self.db, table)


def _is_view(step: Step) -> bool:
    return isinstance(step, Model) and step.is_view


def _execute(job: Job, cluster: Cluster | None) -> None:
    step = job.step
    # Facts cost more to send than to work out.
    if cluster and step.per == "user" and step.family != ALWAYS:
        cluster.build(job)
        return
    if isinstance(step, PythonStep) and step.maps_users:
        job.cluster = cluster
    job.run()
