"""Where a step's work runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from duckdb import DuckDBPyConnection

from tastedb.warehouse.scripts import scalar

if TYPE_CHECKING:
    from tastedb.pipeline.job import Job
    from tastedb.pipeline.step import Step

T = TypeVar("T")


@dataclass(frozen=True)
class Threads:
    """The one thread pool. Kernels release the GIL, so threads are enough."""

    count: int
    progress: Callable[[float], None] = lambda done: None

    @classmethod
    def of(cls, db: DuckDBPyConnection) -> Threads:
        """As many as the setting `threads` allows."""
        return cls(scalar(db, "SELECT current_setting('threads')"))

    @contextmanager
    def pool(self) -> Iterator[ThreadPoolExecutor]:
        """Work that has not begun is dropped when the block ends."""
        pool = ThreadPoolExecutor(self.count)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)

    def each(self, function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
        """As the built-in `map`."""
        calls, results = list(zip(*arguments, strict=False)), []
        with self.pool() as pool:
            for result in pool.map(lambda call: function(*call), calls):
                results.append(result)
                self.progress(len(results) / len(calls))
        return results

    def map(self, function: Callable[[int, int], T], count: int, chunk: int) -> list[T]:
        """The results of `function(start, stop)` for each chunk of `range(count)`."""
        starts = range(0, count, chunk)
        return self.each(function, starts, [min(start + chunk, count) for start in starts])


class Executor:
    """Runs steps on this machine. `Cluster` sends some of them elsewhere."""

    def for_step(self, step: Step) -> Executor:
        return self

    def run(self, job: Job) -> None:
        job.step.run(job)

    def map(self, job: Job, function: Callable[[int, int], T], count: int, chunk: int) -> list[T]:
        return Threads(job.threads, job.progress).map(function, count, chunk)
