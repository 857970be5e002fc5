"""Shares the setting `memory` between DuckDB, which spills to disk, and the kernels' arrays."""

import ctypes
import math
import sys
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from tastedb.domain import settings
from tastedb.domain.errors import TasteError
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import LEAST_FOR_SQL, SQL_ALONE, limit_sql, machine_memory

LEEWAY = 1.25
SQL_BESIDE_ARRAYS = 0.25
"""DuckDB's share while arrays are worked on, unless they leave it less."""
MOST_KEPT = 0.4
"""The share that Python may hold between steps. Past it, the arrays that they share go to disk."""
PYTHON_BYTES = 3.5e8
AMPLE = 8e9
"""Without the setting, a command keeps to half of the machine, but to no less than this."""


class TooLargeError(TasteError):
    pass


class Need(NamedTuple):
    """Bytes of arrays at the peak of a kind of work, fitted to measured runs."""

    per_holding: int
    per_user: int
    is_embedding: bool = False


NEEDS = {
    "unique": Need(12, 130),
    "representative": Need(19, 130, is_embedding=True),
    "recommendations": Need(20, 130, is_embedding=True),
    "studies": Need(20, 130, is_embedding=True),
    "audit": Need(24, 200),
    "release": Need(56, 200),
}


class SharedArrays:
    """What is built once for several steps. On disk, it takes memory only where it is read."""

    def __init__(self) -> None:
        self._fresh: dict[Hashable, Any] = {}
        self._mapped: dict[Hashable, Any] = {}
        self._files: list[Path] = []

    def __bool__(self) -> bool:
        return bool(self._fresh or self._mapped)

    def get[T](self, key: Hashable, build: Callable[[], T]) -> T:
        if key in self._mapped:
            return self._mapped[key]
        if key not in self._fresh:
            self._fresh[key] = build()
        return self._fresh[key]

    def move_to(self, folder: Path) -> None:
        """Mapping the earlier files anew releases the pages that were read since."""
        from tastedb.pipeline.serialization import pack, unpack

        self._mapped.clear()
        if self._fresh:
            self._files.append(pack(self._fresh, folder, kept=folder))
            self._fresh.clear()
        for file in self._files:
            self._mapped |= unpack(file)


class Memory:
    """A command aims to keep to `bytes`, and refuses what would take more than `most`."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        self.db, self.settings = db, settings.read(db)
        self.setting: str | None = self.settings["memory"]
        if self.setting:
            self.bytes = settings.in_bytes(self.setting)
            self.most = self.bytes * LEEWAY
        else:
            self.most = machine_memory()
            self.bytes = min(self.most, max(self.most / 2, AMPLE))
        self._sizes: dict[str, tuple[int, ...]] = {}

    def require(self, work: str, scope: str) -> None:
        """Refuse work on a scope if its arrays cannot fit. A small scope is never refused."""
        arrays = self._arrays_of(work, scope)
        needed = arrays + PYTHON_BYTES + LEAST_FOR_SQL
        if needed <= self.most or arrays < PYTHON_BYTES / 2:
            return
        if self.setting:
            needed /= LEEWAY
            limit = f"`memory` is {self.setting}. Allow more with `tastedb set memory`"
        else:
            limit = f"this machine has {self.most / 1e9:.1f}GB. Use a larger one"
        what, less = f"The family `{work}`", "--only or --scope"
        if work == "release":
            what, less = "A release", "--scope"
        raise TooLargeError(
            f"{what} of {scope} needs about {math.ceil(needed / 1e8) / 10}GB, and {limit}, "
            f"or ask for less with {less}."
        )

    def _arrays_of(self, work: str, scope: str) -> float:
        if work not in NEEDS:
            return 0
        need, chosen = NEEDS[work], self.settings
        if scope not in self._sizes:
            [self._sizes[scope]] = scripts.run(
                self.db, "pipeline/scope_size", scope=scope, min_fans=chosen["min_fans"]
            )
        holdings, users, embedded = self._sizes[scope]
        per_item = 8 * (chosen["dimensions"] + chosen["neighbors"]) * need.is_embedding
        return need.per_holding * holdings + need.per_user * users + per_item * embedded

    def for_arrays(self, work: str, scope: str) -> None:
        """Leave DuckDB only what this work's arrays do not need."""
        self.require(work, scope)
        left = self.most - PYTHON_BYTES - self._arrays_of(work, scope)
        limit_sql(self.db, self.bytes, min(SQL_BESIDE_ARRAYS, left / self.bytes))

    def for_sql(self) -> None:
        limit_sql(self.db, self.bytes, SQL_ALONE)

    def make_room(self, shared: SharedArrays, folder: Path) -> None:
        if not shared:
            return
        import psutil

        of_sql = scripts.scalar(self.db, "SELECT sum(memory_usage_bytes) FROM duckdb_memory()")
        if psutil.Process().memory_info().rss - of_sql > self.bytes * MOST_KEPT:
            shared.move_to(folder)
            _release_unused()


def _release_unused() -> None:
    """Allocators keep what was freed, for later. Only glibc's has `malloc_trim`."""
    if pyarrow := sys.modules.get("pyarrow"):
        pyarrow.default_memory_pool().release_unused()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
