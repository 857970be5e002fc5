"""The tables of `main` as an export or a publish sees them: which, and whether they changed."""

from collections.abc import Sequence
from copy import copy

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import UsageError
from tastedb.pipeline.cache import digest
from tastedb.pipeline.checks import digests_of
from tastedb.pipeline.versions import versions_of
from tastedb.warehouse.connection import CATALOG
from tastedb.warehouse.quoting import identifier


class Tables:
    """`main` in one snapshot."""

    def __init__(self, db: DuckDBPyConnection) -> None:
        self.db = db
        self._versions = versions_of(db)
        self._digests: dict[str, str] = {}

    def for_thread(self) -> Tables:
        """The same snapshot on a connection of its own."""
        twin = copy(self)
        twin.db = self.db.cursor().execute(f"USE {CATALOG}; SET TimeZone = 'UTC'")
        return twin

    def rows(self, name: str) -> duckdb.DuckDBPyRelation:
        return self.db.sql(f"FROM {qualified(name)}")

    def version(self, name: str) -> str:
        """Text that changes whenever the table may have. Only a user's own table is read for it."""
        return self._versions.get(name) or self.digest(name)

    def is_built_in(self, name: str) -> bool:
        """Whether it is a view of tastedb's, just as this release declares it."""
        return name in self._versions

    def digest(self, name: str) -> str:
        """Text that changes exactly when the table's columns or rows have. It reads every row."""
        if name not in self._digests:
            rows = self.rows(name)
            contents = sorted(digests_of(self.db, qualified(name)).items(), key=str)
            self._digests[name] = digest(rows.columns, list(map(str, rows.types)), contents)
        return self._digests[name]

    def behind(self) -> list[str]:
        """The families of results that are due a refresh."""
        due = self.db.sql("SELECT family FROM main.freshness WHERE is_behind ORDER BY ALL")
        return [family for (family,) in due.fetchall()]


def chosen(db: DuckDBPyConnection, asked: Sequence[str] = ()) -> list[str]:
    """The tables that are asked for, or else all."""
    names = [name for (name,) in db.sql("SHOW TABLES").fetchall()]
    for name in asked:
        if name not in names:
            raise UsageError(f"There is no table {name!r}. The tables are: {', '.join(names)}.")
    return list(dict.fromkeys(asked)) or names


def qualified(name: str) -> str:
    return f"main.{identifier(name)}"


def is_unreadable(error: duckdb.Error) -> bool:
    """Whether the fault lies in a table's definition or values, rather than in the machine."""
    kinds = duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError
    # DuckDB reports these as I/O errors, like a full disk.
    phrases = "Parquet files do not support", "No files found"
    return isinstance(error, kinds) or any(phrase in str(error) for phrase in phrases)


def remarks(left_out: dict[str, str], behind: list[str]) -> list[str]:
    sentences = [f"{table} was left out: {reason}" for table, reason in left_out.items()]
    if behind:
        sentences.append(f"Behind the facts, and due a refresh: {', '.join(behind)}.")
    return sentences
