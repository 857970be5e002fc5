"""Runs the per-user work of a step on other machines, a shard of users to a task.

Workers run the driver's own SQL and kernels. They read and write only the scratch folder, and
each attempt writes files of its own, so a task that is run twice does no harm.
"""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from threadpoolctl import threadpool_limits

from tastedb.domain import settings
from tastedb.domain.errors import TasteError
from tastedb.pipeline.executors import Executor
from tastedb.pipeline.graph import ALWAYS, graph
from tastedb.pipeline.job import Job
from tastedb.pipeline.schema import create_core_schema
from tastedb.pipeline.serialization import pack, unpack
from tastedb.pipeline.step import PythonStep, Step, qualified
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import apply_settings, connect
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.scratch import fresh_folder

SCHEMAS = ("tastedb_raw", "tastedb_core")
SETTINGS = "tastedb_raw.settings"


@dataclass(frozen=True)
class RemoteCall:
    """A call that waits in the scratch folder. It is all that the scheduler gets to see."""

    step: str
    code: str
    path: Path

    def run(self) -> Path:
        """On a worker: make the call, and say where its result is."""
        if (self.step, self.code) not in {(step.name, step.code) for step in graph().steps}:
            raise TasteError("A worker has another version of tastedb than the driver.")
        if not self.path.exists():
            raise TasteError(f"A worker cannot see {self.path.parent}. Share the scratch folder.")
        call = unpack(self.path)
        # A BLAS with threads of its own rounds differently. Tasks share the process, so this stays.
        import_module("scipy.linalg")
        threadpool_limits(1, "blas")
        return pack(call(), self.path.parent)


@dataclass(frozen=True)
class Cluster(Executor):
    folder: Path
    """Private to one refresh, and seen by every worker."""
    shards: int
    run_all: Callable[[Sequence[RemoteCall]], Sequence[Path]]
    """Has each call run by a worker."""

    def for_step(self, step: Step) -> Executor:
        # Facts cost more to send than to work out.
        is_sharded = step.per == "user" and step.family != ALWAYS
        is_mapped = isinstance(step, PythonStep) and step.maps_users
        return self if is_sharded or is_mapped else Executor()

    def array_folder(self, local: Path) -> Path:
        return self.folder

    def keep[T](self, value: T) -> T:
        return unpack(pack(value, self.folder, kept=self.folder))

    def stream[T](
        self, job: Job, function: Callable[[int, int], T], count: int, chunk: int
    ) -> list[T]:
        """The chunks are dealt out in turn, as costly users tend to stand together."""
        spans = [range(start, min(start + chunk, count)) for start in range(0, count, chunk)]
        with fresh_folder(self.folder, "calls-") as folder:
            shards, packed = min(self.shards, len(spans)), pack(function, folder, kept=self.folder)
            calls = [partial(_map, packed, spans[shard::shards]) for shard in range(shards)]
            found = self._call(job.step, calls, folder)
        return [found[at % shards][at // shards] for at in range(len(spans))]

    def run(self, job: Job) -> None:
        """A per-user step is built whole by the workers, a shard of users each."""
        if job.step.per != "user":
            return super().run(job)
        db, tables = job.db, [*job.step.inputs, *job.step.outputs]
        own = [table for table in tables if "user_key" in db.sql(f"FROM {table}").columns]
        with fresh_folder(self.folder, "calls-") as folder:
            common = _export(job, folder, [SETTINGS, *(set(tables) - set(own))], "true")
            calls = [
                partial(_build, job.step, common, _export(job, folder, own, condition))
                for condition in self._shard_conditions(job)
            ]
            for built, notes in self._call(job.step, calls, folder):
                with _attached(db, built, "built", read_only=True):
                    for table in job.step.outputs:
                        job.insert(table, f"FROM built.{table}")
                job.notes += [note for note in notes if note not in job.notes]

    def _shard_conditions(self, job: Job) -> list[str]:
        """Ranges of users, which keep the results sorted."""
        listeners = scripts.Sql(qualified(job.step.listeners))
        firsts = scripts.run(job.db, "pipeline/shards", listeners=listeners, shards=self.shards)
        bounds = pairwise([*chain(*firsts), 2**31])
        return [f"user_key >= {first} AND user_key < {stop}" for first, stop in bounds]

    def _call[T](self, step: Step, calls: Sequence[Callable[[], T]], folder: Path) -> list[T]:
        remote = [RemoteCall(step.name, step.code, pack(call, folder)) for call in calls]
        return [unpack(result) for result in self.run_all(remote)]


def _map(packed: Path, spans: list[range]) -> list[Any]:
    function = unpack(packed)
    return [function(span.start, span.stop) for span in spans]


@contextmanager
def _attached(db: DuckDBPyConnection, path: Path, name: str, *, read_only: bool) -> Iterator[None]:
    db.execute(f"ATTACH {literal(path)} AS {name} (READ_ONLY {read_only})")
    yield
    db.execute(f"DETACH {name}")


def _export(job: Job, folder: Path, tables: list[str], condition: str) -> Path:
    path = folder / f"{uuid.uuid4()}.duckdb"
    with _attached(job.db, path, "shard", read_only=False):
        for schema in SCHEMAS:
            job.db.execute(f"CREATE SCHEMA shard.{schema}")
        for table in tables:
            job.db.execute(f"CREATE TABLE shard.{table} AS FROM {table} WHERE {condition}")
    return path


def _build(step: Step, common: Path, shard: Path) -> tuple[Path, list[str]]:
    built = shard.with_name(f"{uuid.uuid4()}.duckdb")
    with connect(built, read_only=False, spill=built.parent) as db:
        db.execute("CREATE SCHEMA tastedb_raw")
        create_core_schema(db)
        for name, path in {"common": common, "shard": shard}.items():
            db.execute(f"ATTACH {literal(path)} AS {name} (READ_ONLY)")
            for (table,) in scripts.run(db, "pipeline/tables_of", database=name):
                kind = "TABLE" if table in step.outputs else "VIEW"
                db.execute(f"CREATE {kind} {table} AS FROM {name}.{table}")
        apply_settings(db)
        db.execute("SET threads = 1")  # the worker runs a task on each of its own threads
        job = Job(db, step, settings.read(db))
        step.run(job)
    return built, job.notes
