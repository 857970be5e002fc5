"""What a step declares: the tables that it reads and writes, and the settings that it uses."""

import pkgutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from tastedb.pipeline.cache import digest
from tastedb.pipeline.code import code_hash, sql_hash
from tastedb.warehouse.quoting import literal

if TYPE_CHECKING:
    from tastedb.pipeline.job import Job

HOLDINGS = "tastedb_core.holdings"
OWN_PAIRS = "tastedb_core.own_pairs"
BYTES_PER_GROUP = 64


def enum(values: Iterable[str]) -> str:
    """The type for a long table's few labels. DuckDB writes it many times faster than text."""
    return f"ENUM({', '.join(map(literal, values))})"


def qualified(table: str) -> str:
    return table if "." in table else f"tastedb_core.{table}"


@dataclass(frozen=True)
class Table:
    name: str
    columns: str = ""
    """As in CREATE TABLE. A model's columns are those of its SELECT."""
    key: tuple[str, ...] = ()
    """Columns that must be unique together, and not null."""
    keeps_rows: bool = False
    """Whether the step amends what it wrote last time, as long as `job.is_incremental`."""
    is_permanent: bool = False
    """Whether those rows are also kept when the step's code changes."""
    is_digested: bool = field(default=True, repr=False)  # the repr is hashed as the table's schema
    """Whether its rows are read for a digest. If not, the step's input hash stands in for one."""


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    reads: tuple[str, ...]
    writes: tuple[Table, ...]
    settings: tuple[str, ...] = ()
    per: Literal["scope", "user"] | None = None
    """The partitions that can be rebuilt alone, each from the same partition of the inputs."""
    listeners: str = "listeners"
    """For a per-user step, a table of `user_key` and a `digest` of all that it reads of them."""
    family: str = ""
    is_view: bool = False
    is_volatile: bool = False
    """Whether it reads what has no digest, such as the clock or a file, and so is always built."""
    origin: str = ""
    """Where it is declared, for an error message."""

    @cached_property
    def inputs(self) -> list[str]:
        listeners = [qualified(self.listeners)] if self.per == "user" else []
        return sorted({*map(qualified, self.reads), *listeners})

    @cached_property
    def outputs(self) -> list[str]:
        return [qualified(table.name) for table in self.writes]

    @property
    def declared_tables(self) -> tuple[Table, ...]:
        """Those that the runner empties before a build."""
        return () if self.is_view else self.writes

    @property
    def objects(self) -> list[str]:
        """All that it keeps in the warehouse."""
        return self.outputs

    @property
    def is_public(self) -> bool:
        """Whether it is a view in `main`, which needs no building."""
        return self.is_view and self.name.startswith("main.")

    @property
    def has_arrays(self) -> bool:
        """Whether it holds arrays outside DuckDB. The Python steps of the facts are mostly SQL."""
        return isinstance(self, PythonStep) and self.family not in ("facts", "scopes")

    @cached_property
    def code(self) -> str:
        """Changes whenever what the step does may have changed."""
        return ""

    def run(self, job: Job) -> None:
        pass


@dataclass(frozen=True, kw_only=True)
class Model(Step):
    """One SELECT."""

    sql: str
    comment: str = ""
    column_comments: dict[str, str] = field(default_factory=dict, compare=False)

    @cached_property
    def code(self) -> str:
        return sql_hash(self.sql)

    def run(self, job: Job) -> None:
        if self.per == "scope" and job.memory:
            # Each thread then counts in an array with a place for each key, outside the limit.
            places = int(job.memory / 10 / job.threads / BYTES_PER_GROUP)
            job.db.execute(f"SET perfect_ht_threshold = {min(places.bit_length() - 1, 22)}")
        job.insert(self.name, self.sql)
        job.db.execute("RESET perfect_ht_threshold")


@dataclass(frozen=True, kw_only=True)
class PythonStep(Step):
    call: str
    """`module:function`. It is imported only to be run, so planning a refresh stays quick."""
    also_calls: tuple[str, ...] = ()
    """Further `module:function`s that it runs without importing them."""
    is_only_sql: bool = False
    """Whether it needs no library but DuckDB, and so can run while others are imported."""
    maps_users: bool = False
    """Whether all that it gives to `Job.map` can be pickled, and so be run on a cluster."""
    reads_other_scopes: bool = False
    """Whether one scope's results rest on more than its own rows, and so are never copied."""

    @cached_property
    def code(self) -> str:
        calls = self.call, *self.also_calls
        return digest(calls, code_hash(call.partition(":")[0] for call in calls))

    def run(self, job: Job) -> None:
        pkgutil.resolve_name(self.call)(job)
