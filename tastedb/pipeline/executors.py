"""Where a step's work runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from tastedb.warehouse.scripts import scalar

if TYPE_CHECKING:
    from tastedb.pipeline.job import Job
    from tastedb.pipeline.step import Step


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

    def each[T](self, function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
        """As the built-in `map`."""
        return list(self._results(function, list(zip(*arguments, strict=False))))

    def map[T](self, function: Callable[[int, int], T], count: int, chunk: int) -> list[T]:
        """The results of `function(start, stop)` for each chunk of `range(count)`."""
        return list(self.stream(function, count, chunk))

    def stream[T](self, function: Callable[[int, int], T], count: int, chunk: int) -> Iterator[T]:
        spans = [(start, min(start + chunk, count)) for start in range(0, count, chunk)]
        return self._results(function, spans)

    def _results[T](
        self, function: Callable[..., T], calls: Sequence[Sequence[Any]]
    ) -> Iterator[T]:
        with self.pool() as pool:
            # Starting a thread, and handing it the GIL, can cost more than a small task does.
            run = pool.map if min(self.count, len(calls)) > 1 else map
            for done, result in enumerate(run(lambda call: function(*call), calls), 1):
                self.progress(done / len(calls))
                yield result


ONE_THREAD = Threads(1)


def call_each(spread: Callable[..., Iterable[Any]], *calls: Callable[[], Any]) -> list[Any]:
    """The results of `calls`, each of which is one task for `Job.map` or `Threads.map`."""
    return list(spread(partial(_call_one, calls), len(calls), 1))


def _call_one(calls: Sequence[Callable[[], Any]], place: int, stop: int) -> Any:
    return calls[place]()


class Executor:
    """Runs steps on this machine. `Cluster` sends some of them elsewhere."""

    def for_step(self, step: Step) -> Executor:
        return self

    def array_folder(self, local: Path) -> Path:
        """Where arrays go when they are moved out of memory."""
        return local

    def keep[T](self, value: T) -> T:
        """`value`, which never changes, in the form in which it is best given to many tasks."""
        return value

    def run(self, job: Job) -> None:
        job.step.run(job)

    def stream[T](
        self, job: Job, function: Callable[[int, int], T], count: int, chunk: int
    ) -> Iterable[T]:
        return Threads(job.threads, job.progress).stream(function, count, chunk)
