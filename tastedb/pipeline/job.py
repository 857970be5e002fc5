"""What a Python step is handed: its partition of the tables, its settings, and an executor."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from tastedb.pipeline.executors import Executor, Threads
from tastedb.pipeline.memory import SharedArrays
from tastedb.pipeline.step import Step, qualified
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.quoting import literal

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import NDArray

TABLE_NAME = re.compile(r"'[^']*'|--.*|\b(tastedb_(?:raw|core)\.\w+)")
ROW_GROUP = 122_880


def in_row_groups(data: Any) -> pa.Table:
    """DuckDB gives each Arrow batch to one thread, so a table in one piece is written slowly."""
    import pyarrow as pa

    table = pa.table(data)
    return pa.Table.from_batches(table.to_batches(ROW_GROUP), table.schema)


@dataclass
class Job:
    db: DuckDBPyConnection
    step: Step
    settings: dict[str, Any]
    """Only those that the step declares."""
    scope: str = ""
    is_incremental: bool = False
    """Whether the tables that keep their rows hold what this very code wrote last time."""
    executor: Executor = field(default_factory=Executor)
    progress: Callable[[float], None] = lambda done: None
    memo: SharedArrays = field(default_factory=SharedArrays)
    memory: float | None = None
    """What the process may take, in bytes. No result may depend on it."""
    notes: list[str] = field(default_factory=list)
    rows_written: int = 0

    def __post_init__(self) -> None:
        self.settings = {key: self.settings[key] for key in self.step.settings}

    @property
    def threads(self) -> int:
        return Threads.of(self.db).count

    def declared(self, sql: str) -> str:
        """`sql`, provided that the step declares the tables that it names."""
        allowed = {"", *self.step.inputs, *self.step.outputs}
        if undeclared := set(TABLE_NAME.findall(sql)) - allowed:
            raise ValueError(f"Step {self.step.name} does not declare that it reads {undeclared}")
        return sql

    def query(self, sql: str, params: Any = None) -> DuckDBPyRelation:
        return self.db.sql(self.declared(sql), params=params)

    def arrays(self, sql: str, params: Any = None) -> dict[str, NDArray[Any]]:
        return self.db.execute(self.declared(sql), params).fetchnumpy()

    def write(self, table: str, data: Any, **constants: object) -> None:
        """Append an Arrow table or a dict of arrays, matching columns by name.

        `constants` are further columns, with one value for all the rows.
        """
        columns = ["*", *(f"{literal(value)} AS {name}" for name, value in constants.items())]
        self.db.register("written_rows", in_row_groups(data))
        try:
            self.insert_computed(table, f"SELECT {', '.join(columns)} FROM written_rows")
        finally:
            self.db.unregister("written_rows")

    def insert_computed(self, table: str, select: str) -> None:
        """As `insert`, less the compression methods that do little for what kernels compute."""
        self.db.execute("SET disabled_compression_methods = 'alp,alprd,rle'")
        self.insert(table, select)
        self.db.execute("RESET disabled_compression_methods")

    def insert(self, table: str, select: str) -> None:
        """Append a query's rows. In a per-scope step, they are this scope's."""
        if self.scope:
            columns = f"{literal(self.scope)} AS scope, COLUMNS(lambda name: name != 'scope')"
            select = f"SELECT {columns} FROM (\n{select}\n)"
        statement = f"INSERT INTO {CATALOG}.{qualified(table)} BY NAME {select}"
        self.rows_written += self.db.execute(statement).fetchall()[0][0]

    def note(self, text: str) -> None:
        """Tell the user something about the result, such as why it is empty."""
        self.notes.append(text)

    def shared[T](self, key: Hashable, build: Callable[[], T]) -> T:
        """A value that is built once for all the steps of this scope."""
        return self.memo.get((self.scope, key), lambda: self.executor.keep(build()))

    def map[T](self, function: Callable[[int, int], T], count: int, chunk: int) -> list[T]:
        """The results of `function(start, stop)` for each chunk of `range(count)`."""
        return list(self.stream(function, count, chunk))

    def stream[T](self, function: Callable[[int, int], T], count: int, chunk: int) -> Iterable[T]:
        """As `map`, but each result comes when it is ready, so that they need not all be held."""
        return self.executor.stream(self, function, count, chunk)
