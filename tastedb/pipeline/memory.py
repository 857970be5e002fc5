"""Shares the setting `memory` between DuckDB, which spills to disk, and the kernels' arrays."""

import math
import sys
from collections.abc import Hashable
from typing import Any

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.domain.settings import in_bytes
from tastedb.pipeline.step import PythonStep, Step
from tastedb.warehouse.connection import SQL_ALONE, limit_sql

SQL_BESIDE_ARRAYS = 0.25
"""DuckDB's share while a step holds a scope's arrays. It is also the leeway above the setting."""
BYTES_PER_HOLDING = {"unique": 24, "representative": 56}
"""Measured peaks of the arrays, for each pair of a user and an item."""
PYTHON_BYTES = 3.5e8
MOST_KEPT = 0.6
"""The share in use above which earlier steps' arrays are dropped."""


class Memory:
    def __init__(self, db: DuckDBPyConnection, setting: str | None) -> None:
        self.db, self.setting = db, setting
        self.bytes = in_bytes(setting) if setting else None

    def require(self, family: str, scope: str, holdings: int) -> None:
        """Refuse a scope whose arrays cannot fit. A small one is never refused."""
        arrays = BYTES_PER_HOLDING.get(family, 0) * holdings
        if self.bytes and arrays > max(self.bytes - PYTHON_BYTES, PYTHON_BYTES / 2):
            needed = math.ceil((arrays + PYTHON_BYTES) / 1e8) / 10
            raise TasteError(
                f"The {family} results of {scope} need about {needed}GB, "
                f"and `memory` is {self.setting}. Allow more with `tastedb set memory`, or build "
                "less with --only and --scope."
            )

    def prepare(self, step: Step, memo: dict[Hashable, Any]) -> None:
        """Make room for a step. What is dropped from `memo` is read again if it is needed."""
        if not self.bytes or step.is_view:
            return
        import psutil

        has_arrays = isinstance(step, PythonStep) and step.per == "scope"
        limit_sql(self.db, self.bytes, SQL_BESIDE_ARRAYS if has_arrays else SQL_ALONE)
        if not has_arrays or psutil.Process().memory_info().rss > self.bytes * MOST_KEPT:
            memo.clear()
        if pyarrow := sys.modules.get("pyarrow"):
            pyarrow.default_memory_pool().release_unused()
