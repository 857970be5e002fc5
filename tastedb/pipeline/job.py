"""What a Python step is handed: its part of the tables, its settings, and threads."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from tastedb.pipeline.narrowing import Part
from tastedb.pipeline.step import TABLE_NAME, Model, PythonStep, Step, qualified
from tastedb.warehouse.quoting import literal

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from tastedb.pipeline.cluster import Cluster

T = TypeVar("T")


@dataclass
class Job:
    db: DuckDBPyConnection
    step: Step
    scope: str
    part: Part
    settings: dict[str, Any]
    """Only those that the step declares."""
    memo: dict[Hashable, Any] = field(default_factory=dict)
    progress: Callable[[float], None] = lambda done: None
    cluster: Cluster | None = None
    """Where `map` runs, if not on this machine."""
    notes: list[str] = field(default_factory=list)
    rows_written: int = 0
    is_incremental: bool = False
    """Whether the tables that keep their rows hold what this very code wrote last time."""

    def __post_init__(self) -> None:
        self.settings = {key: self.settings[key] for key in self.step.settings}

    def run(self) -> None:
        if isinstance(self.step, PythonStep):
            pkgutil.resolve_name(self.step.call)(self)
        elif isinstance(self.step, Model):
            self.insert(self.step.name, self.step.sql)

    @cached_property
    def threads(self) -> int:
        return self.db.sql("SELECT current_setting('threads')").fetchall()[0][0]

    def narrowed(self, sql: str) -> str:
        """`sql`, reading only this job's part of the tables."""
        if undeclared := set(TABLE_NAME.findall(sql)) - {*self.step.inputs, *self.step.outputs}:
            raise ValueError(f"Step {self.step.name} does not declare that it reads {undeclared}")
        return self.part.rewrite(sql)

    def query(self, sql: str, params: Any = None) -> DuckDBPyRelation:
        return self.db.sql(self.narrowed(sql), params=params)

    def arrays(self, sql: str, params: Any = None) -> dict[str, NDArray[Any]]:
        return self.db.execute(self.narrowed(sql), params).fetchnumpy()

    def write(self, table: str, data: Any) -> None:
        """Append an Arrow table, a relation or a dict of arrays, matching columns by name."""
        if isinstance(data, dict):
            import pyarrow as pa

            data = pa.table(data)
        self.db.register("written_rows", data)
        try:
            self.insert(table, "FROM written_rows")
        finally:
            self.db.unregister("written_rows")

    def insert(self, table: str, select: str) -> None:
        """Append a query's rows. In a per-scope step, they are this scope's."""
        if self.scope:
            columns = f"{literal(self.scope)} AS scope, COLUMNS(lambda name: name != 'scope')"
            select = f"SELECT {columns} FROM (\n{select}\n)"
        self.append(table, self.part.rewrite(select))

    def append(self, table: str, select: str) -> None:
        """Append a query's rows, taking the query as it stands."""
        statement = f"INSERT INTO {qualified(table)} BY NAME {select}"
        self.rows_written += self.db.execute(statement).fetchall()[0][0]

    def note(self, text: str) -> None:
        """Tell the user something about the result, such as why it is empty."""
        self.notes.append(text)

    def shared(self, key: Hashable, build: Callable[[], T]) -> T:
        """A value that is built once for the steps of this family and scope."""
        if (self.scope, key) not in self.memo:
            self.memo[self.scope, key] = build()
        return self.memo[self.scope, key]

    def map(self, function: Callable[[int, int], T], count: int, chunk: int) -> list[T]:
        """The results of `function(start, stop)` over `range(count)`, worked on by all threads."""
        spans = [range(start, min(start + chunk, count)) for start in range(0, count, chunk)]
        if self.cluster:
            return self.cluster.map(self, function, spans)
        results = []
        pool = ThreadPoolExecutor(self.threads)
        try:
            for result in pool.map(lambda span: function(span.start, span.stop), spans):
                results.append(result)
                self.progress(len(results) / len(spans))
        finally:
            pool.shutdown(cancel_futures=True)
        return results
