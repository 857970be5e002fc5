"""What a step declares: the tables that it reads and writes, and the settings that it uses."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tastedb.pipeline.cache import digest
from tastedb.pipeline.code import code_hash

TABLE_NAME = re.compile(r"\btastedb_(?:raw|core)\.\w+")
LISTENERS = "tastedb_core.listeners"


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


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str
    reads: tuple[str, ...]
    writes: tuple[Table, ...]
    settings: tuple[str, ...] = ()
    per: Literal["scope", "user"] | None = None
    """The parts that can be rebuilt alone, each from the same part of the inputs."""
    family: str = ""

    @property
    def inputs(self) -> list[str]:
        listeners = [LISTENERS] if self.per == "user" else []
        return sorted({*map(qualified, self.reads), *listeners})

    @property
    def outputs(self) -> list[str]:
        return [qualified(table.name) for table in self.writes]

    @property
    def code(self) -> str:
        """Changes whenever what the step does may have changed."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Model(Step):
    """A file with one SELECT."""

    sql: str
    is_view: bool
    comment: str
    column_comments: dict[str, str] = field(compare=False)

    @property
    def is_public(self) -> bool:
        return self.name.startswith("main.")

    @property
    def code(self) -> str:
        return digest(self.sql)


@dataclass(frozen=True, kw_only=True)
class PythonStep(Step):
    call: str
    """`module:function`. It is imported only to be run, so planning a refresh stays quick."""
    maps_users: bool = False
    """Whether all that it gives to `Job.map` is work on users that a cluster can take."""

    also_calls: tuple[str, ...] = ()
    """Further `module:function`s that it runs without importing them."""

    @cached_property
    def code(self) -> str:
        calls = self.call, *self.also_calls
        return digest(calls, code_hash(call.partition(":")[0] for call in calls))
