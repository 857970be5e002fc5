"""A DuckDB warehouse of musical taste."""

import os
from typing import TYPE_CHECKING

from tastedb.domain.errors import TasteError, UsageError

if TYPE_CHECKING:
    from tastedb.api import Warehouse

__all__ = ["TasteError", "UsageError", "open"]


def open(path: str | os.PathLike[str] | None = None) -> Warehouse:
    """The warehouse at `path`, else at $TASTEDB_WAREHOUSE, else at warehouse/taste.duckdb.

    The file is made by the first write.
    """
    from tastedb.api import Warehouse

    return Warehouse(path or os.environ.get("TASTEDB_WAREHOUSE") or "warehouse/taste.duckdb")
