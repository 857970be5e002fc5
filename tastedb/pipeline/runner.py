"""Runs steps on a draft of the warehouse, skipping those that are unchanged."""

import time
from collections.abc import Callable, Sequence
from dataclasses import astuple
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, without_excerpt
from tastedb.pipeline import imports
from tastedb.pipeline.checks import WHOLE, check_key, digests_of
from tastedb.pipeline.executors import Executor
from tastedb.pipeline.graph import Graph
from tastedb.pipeline.job import Job
from tastedb.pipeline.ledger import Build, Ledger
from tastedb.pipeline.marks import mark
from tastedb.pipeline.memory import Memory, SharedArrays, TooLargeError
from tastedb.pipeline.outcomes import Outcome
from tastedb.pipeline.own_steps import OwnStep
from tastedb.pipeline.partitions import Partition, admit_scope
from tastedb.pipeline.schema import schema_hashes
from tastedb.pipeline.step import HOLDINGS, PythonStep, Step, Table, qualified
from tastedb.warehouse import scripts
from tastedb.warehouse.quoting import rows
from tastedb.warehouse.scopes import scopes_of

Progress = Callable[[str, float], None]
"""Hears what is being built, and the share of it that is done."""


class Runner:
    def __init__(
        self,
        db: DuckDBPyConnection,
        graph: Graph,
        scopes: Sequence[str],
        progress: Progress,
        executor: Executor,
        scratch: Path,
    ) -> None:
        self.db, self.scopes, self.progress, self.executor = db, scopes, progress, executor
        self.graph, self.ledger = graph, Ledger(db, graph)
        self.memory, self.array_folder = Memory(db), executor.array_folder(scratch)
        self.outcomes: list[Outcome] = []
        self.failures: dict[str, str] = {}
        self.run_id: int = scripts.run(db, "pipeline/next_run")[0][0]
        self._shared = SharedArrays()

    def run(self, step: Step) -> list[Outcome]:
        """Bring one step up to date. Its parents must have been run."""
        if step.per == "user":  # these steps need the memory, and none of the scopes' arrays
            self._shared = SharedArrays()
        self.ledger.measure_sources(self.db, step)
        for scope in self.ledger.emptied_scopes(step):
            self._remove(step, scope)
        scopes = self.ledger.partitions(step, self.scopes)
        outcomes = [self._run_partition(step, scope) for scope in scopes]
        self.outcomes += outcomes
        if HOLDINGS in step.outputs:  # the level of a user's own scope is known by now
            self.ledger.known_scopes = scopes_of(self.db)
        return outcomes

    def too_large(self, plan: Sequence[Step]) -> dict[str, TooLargeError]:
        """The families that cannot fit in memory. The scopes' sizes must be known."""
        found = {}
        for step in plan:
            if step.per != "scope":
                continue
            try:
                for scope in self.ledger.partitions(step, self.scopes):
                    self.memory.require(step.family, scope)
            except TooLargeError as error:
                found[step.family] = error
        return found

    def finish(self) -> None:
        self.ledger.save(self.db)
        runs = rows((self.run_id, *astuple(outcome)) for outcome in self.outcomes)
        self.db.execute(f"INSERT INTO tastedb_core.ledger_runs {runs}")

    def _remove(self, step: Step, scope: str) -> None:
        """Take out the results for a scope that no longer has data."""
        self._clear(step, Partition.of_scope(scope), is_incremental=False)
        del self.ledger.builds[step.name, scope]
        for table in step.outputs:
            self.ledger.digests[table].pop(scope, None)

    def _run_partition(self, step: Step, scope: str) -> Outcome:
        outcome = Outcome(step.name, scope, datetime.now(UTC).replace(tzinfo=None))
        started = time.perf_counter()
        if isinstance(step, OwnStep):
            self._try_to_build(step, outcome)
        elif not self.ledger.is_unchanged(step, scope):
            self._build(self._job(step, scope), outcome)
        build = self.ledger.builds[step.name, scope]
        build.facts_version = self.ledger.facts_version
        outcome.note, outcome.seconds = build.note, time.perf_counter() - started
        return outcome

    def _try_to_build(self, step: OwnStep, outcome: Outcome) -> None:
        if failed := [p.family for p in self.graph.parents(step) if p.family in self.failures]:
            self.failures[step.family] = f"It reads {failed[0]}."
        elif step.is_volatile or not self.ledger.is_unchanged(step, WHOLE):
            self.db.begin()
            try:
                self._build(self._job(step, WHOLE), outcome)
            except duckdb.FatalException, duckdb.InterruptException:
                raise
            except (duckdb.Error, TasteError) as error:
                self.failures[step.family] = without_excerpt(error)
                self.db.rollback()
            else:
                self.db.commit()
        if step.family in self.failures:
            # The cause is not stored, as it may quote a row of someone who is later forgotten.
            self.ledger.builds[step.name, WHOLE] = Build(step.family, "", "", 0, None)
            outcome.outcome = "failed"
            for table in step.after_failure(self.db):
                self.ledger.digests[table] = digests_of(self.db, table)

    def _job(self, step: Step, scope: str) -> Job:
        last = self.ledger.builds.get((step.name, scope))
        is_incremental = last is not None and last.lineage_hash == self.ledger.lineage_hash(step)
        executor = self.executor.for_step(step)
        progress = partial(self.progress, f"{step.name} {scope}".strip())
        settings = self.ledger.settings
        return Job(
            self.db,
            step,
            settings,
            scope,
            is_incremental,
            executor,
            progress,
            self._shared,
            self.memory.bytes,
        )

    def _build(self, job: Job, outcome: Outcome) -> None:
        step, partition = job.step, self._partition(job)
        twin = self._twin(job)
        job.progress(0)
        if not step.is_view:
            self._make_room(job)
            self._clear(step, partition, job.is_incremental)
            for name in step.outputs if step.per == "scope" else ():
                admit_scope(self.db, name, job.scope)
            if step.per == "user":
                outcome.users = partition.record_listeners(self.db, step)
            if twin:
                self._copy(job, twin)
            elif outcome.users != 0:
                if isinstance(step, PythonStep) and not step.is_only_sql:
                    imports.finish()
                with partition.alone(self.db, [*step.inputs, *step.outputs]):
                    job.executor.run(job)
            outcome.rows = job.rows_written
        input_hash = self.ledger.input_hash(step, job.scope)
        if not twin:  # whose rows were checked, and whose digests came with the copy
            for table in step.writes:
                check_key(self.db, qualified(table.name), table.key, partition.condition)
                self._measure_output(job, table, partition, input_hash)
        self.ledger.builds[step.name, job.scope] = Build(
            step.family, input_hash, self.ledger.lineage_hash(step), 0, " ".join(job.notes) or None
        )
        outcome.outcome = "built"

    def _make_room(self, job: Job) -> None:
        if job.step.has_arrays:
            self.memory.for_arrays(job.step.family, job.scope)
        else:
            self.memory.for_sql()
        self.memory.make_room(self._shared, self.array_folder)

    def _twin(self, job: Job) -> str | None:
        """In a log of under a year, for one, the last year's artists are all of them."""
        if job.scope and isinstance(job.step, PythonStep) and not job.step.reads_other_scopes:
            return self.ledger.twin_of(job.step, job.scope)
        return None

    def _copy(self, job: Job, twin: str) -> None:
        for table in job.step.outputs:
            job.insert_computed(table, f"FROM {table} WHERE {Partition.of_scope(twin).condition}")
            digests = self.ledger.digests[table]
            digests.pop(job.scope, None)
            if twin in digests:
                digests[job.scope] = digests[twin]
        job.notes += filter(None, [self.ledger.builds[job.step.name, twin].note])

    def _partition(self, job: Job) -> Partition:
        if job.step.per == "scope":
            return Partition.of_scope(job.scope)
        if job.step.per == "user" and job.is_incremental:
            return Partition.of_changed_users(self.db, job.step)
        return Partition()

    def _clear(self, step: Step, partition: Partition, is_incremental: bool) -> None:
        for table in step.declared_tables:
            name = qualified(table.name)
            if table.is_permanent or (table.keeps_rows and is_incremental):
                continue
            if partition.column:
                self.db.execute(f"DELETE FROM {name} WHERE {partition.condition}")
            else:  # a new table is quicker to fill than one with deleted rows
                self.db.execute(f"CREATE OR REPLACE TABLE {name} AS FROM {name} LIMIT 0")
                mark(self.db, name, schema_hashes(self.graph)[name])

    def _measure_output(
        self, job: Job, table: Table, partition: Partition, input_hash: str
    ) -> None:
        digests, name, step = self.ledger.digests, qualified(table.name), job.step
        if not table.is_digested:
            digests[name][job.scope] = input_hash
        elif step.per == "scope":
            digests[name].pop(job.scope, None)
            digests[name] |= digests_of(self.db, name, partition.condition)
        elif step.per == "user" or table.keeps_rows or (step.is_view and name != HOLDINGS):
            # Reading all of its rows would cost more than building it did.
            digests[name] = {WHOLE: input_hash}
        else:
            digests[name] = digests_of(self.db, name)
