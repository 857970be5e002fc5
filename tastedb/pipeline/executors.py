"""Where a step's work runs."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection

from tastedb.warehouse.scripts import scalar

T = TypeVar("T")


@dataclass(frozen=True)
class Threads:
    """The one thread pool. Kernels release the GIL, so threads are enough."""

    count: int
    progress: Callable[[float], None] = lambda done: None

    @classmethod
    def of(cls, db: DuckDBPyConnection) -> "Threads":
        """As many as the setting `threads` allows."""
        return cls(scalar(db, "SELECT current_setting('threads')"))

    def each(self, function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
        """As the built-in `map`."""
        calls, results = list(zip(*arguments, strict=False)), []
        pool = ThreadPoolExecutor(self.count)
        try:
            for result in pool.map(lambda call: function(*call), calls):
                results.append(result)
                self.progress(len(results) / len(calls))
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def map(self, function: Callable[[int, int], T], count: int, chunk: int) -> list[T]:
        """The results of `function(start, stop)` for each chunk of `range(count)`."""
        starts = range(0, count, chunk)
        return self.each(function, starts, [min(start + chunk, count) for start in starts])
