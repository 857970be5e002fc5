"""What a step declares: the tables that it reads and writes, and the settings that it uses."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).parent.parent
TABLE_NAME = re.compile(r"\btastedb_(?:raw|core)\.\w+")
LISTENERS = "tastedb_core.listeners"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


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
    """Whether the step adds to what it wrote last time, and does not replace it."""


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

    @cached_property
    def code(self) -> str:
        modules, pending = {}, [self.call.partition(":")[0]]
        while pending:
            if (module := pending.pop()) not in modules:
                modules[module], imports = _source(module)
                pending += imports
        return digest(self.call, sorted(modules.items()))


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A digest of a module and the SQL beside it, and what it may import from this package."""
    path = PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():
        return "", []
    text = path.read_text(encoding="utf-8")
    imports = []
    for package, names in re.findall(r"from (tastedb[\w.]*) import (\([^)]*|.*)", text):
        imports += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return digest(text, [sql.read_bytes() for sql in sorted(path.parent.glob("*.sql"))]), imports
