"""What every part of the API stands on: the file, its tables, settings and refreshes."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from tastedb.domain import settings
from tastedb.domain.errors import TasteError, UsageError
from tastedb.pipeline.refresh import Refresh, Refreshed
from tastedb.pipeline.runner import Progress
from tastedb.pipeline.store import open_store
from tastedb.warehouse.quoting import literal, rows
from tastedb.warehouse.records import records

if TYPE_CHECKING:
    import ibis
    from ibis.backends.duckdb import Backend

log = logging.getLogger("tastedb")


def listed(names: str | Iterable[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


class Base:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.store = open_store(path)
        self._snapshot: tuple[object, Backend] | None = None

    def __repr__(self) -> str:
        return f"tastedb.open({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def backend(self) -> Backend:
        """A read-only ibis connection to the latest snapshot."""
        import ibis

        status = self.path.stat() if self.store.exists() else None
        version = status and (status.st_ino, status.st_mtime_ns)
        if not self._snapshot or self._snapshot[0] != version:
            self._snapshot = version, ibis.duckdb.from_connection(self.store.read())
        return self._snapshot[1]

    def tables(self) -> list[str]:
        """The names of the tables in `main`."""
        return [name for (name,) in self.query("SHOW TABLES").fetchall()]

    def table(self, name: str) -> ibis.Table:
        """A table of `main` as an ibis expression, which keeps reading the snapshot of now."""
        if name not in (tables := self.backend.list_tables()):
            raise UsageError(f"There is no table {name!r}. The tables are: {', '.join(tables)}.")
        return self.backend.table(name)

    __getitem__ = table

    def sql(self, query: str) -> ibis.Table:
        """A SELECT as an ibis expression."""
        return self.backend.sql(query)

    def query(self, sql: str, params: Any = None) -> duckdb.DuckDBPyConnection:
        """Run read-only SQL on a connection of its own, from which to fetch the result."""
        try:
            return self.store.read().execute(sql, params)
        except duckdb.Error as error:
            raise TasteError(str(error)) from error

    @contextmanager
    def relation(self, sql: str) -> Iterator[duckdb.DuckDBPyRelation | None]:
        """Read-only SQL as a DuckDB relation, from which to stream a result of any size."""
        try:
            with self.store.read() as db:
                yield db.sql(sql)
        except duckdb.Error as error:
            raise TasteError(str(error)) from error

    def settings(self) -> dict[str, Any]:
        """Every setting's value. None stands for `auto`."""
        if not self.store.exists():
            return settings.read(None)
        with self.store.read() as db:
            return settings.read(db)

    def set(self, key: str, value: object) -> None:
        """Change a setting. Results follow it at the next refresh."""
        key = settings.known_key(key)
        spell = settings.SETTINGS[key].spell
        parsed = settings.parse(key, spell(value).strip())
        if self.settings()[key] == parsed:
            return
        with self.store.write() as draft:
            draft.db.execute(f"DELETE FROM tastedb_raw.settings WHERE key = {literal(key)}")
            draft.db.execute(f"INSERT INTO tastedb_raw.settings {rows([(key, spell(parsed))])}")
            if settings.SETTINGS[key].shapes_results:
                draft.facts_changed()

    def refresh(
        self,
        only: str | Iterable[str] | None = None,
        scopes: str | Iterable[str] | None = None,
        progress: Progress = lambda label, done: None,
    ) -> Refreshed:
        """Build what is out of date, in the families `only` and for `scopes` if given."""
        return Refresh(listed(only), listed(scopes), progress).publish(self.store)

    @contextmanager
    def _reading(self, warn_if_behind: str = "") -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self.store.read() as db:
                yield db
                if warning := staleness(db, [warn_if_behind]):
                    log.warning("%s Run `tastedb refresh`.", warning)
        except duckdb.CatalogException as error:
            raise TasteError(
                f"{self.path} lacks a table of this release. Run `tastedb refresh`. ({error})"
            ) from error


def staleness(db: duckdb.DuckDBPyConnection, families: Sequence[str]) -> str:
    behind = records(db, "FROM freshness WHERE is_behind ORDER BY family")
    stale = [row["family"] for row in behind if row["family"] in families]
    return f"Behind the loaded facts: {', '.join(stale)}." if stale else ""
