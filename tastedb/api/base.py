"""What every part of the API stands on: the file, its tables, settings and refreshes."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakSet

import duckdb

from tastedb.api.freshness import staleness, warn_if_stale
from tastedb.domain import settings
from tastedb.domain.errors import TasteError, UsageError
from tastedb.pipeline.refresh import Refresh, Refreshed
from tastedb.pipeline.runner import Progress
from tastedb.pipeline.store import open_store, upgraded_copy
from tastedb.pipeline.versions import show_displaced_views
from tastedb.warehouse.connection import is_unmigrated
from tastedb.warehouse.quoting import literal, rows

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
        self._connections = WeakSet[duckdb.DuckDBPyConnection]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file, so that it can be opened for writing. Earlier expressions end.

        The object stays usable: the next read opens the file again.
        """
        self._snapshot = None
        for db in list(self._connections):
            db.close()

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
            self._snapshot = version, ibis.duckdb.from_connection(self._kept(self.store.read()))
        return self._snapshot[1]

    def tables(self) -> list[str]:
        """The names of the tables in `main`."""
        with self.store.read() as db:
            return [name for (name,) in db.sql("SHOW TABLES").fetchall()]

    def table(self, name: str) -> ibis.Table:
        """A table of `main` as an ibis expression, which keeps reading the snapshot of now."""
        if name not in (tables := self.backend.list_tables()):
            raise UsageError(f"There is no table {name!r}. The tables are: {', '.join(tables)}.")
        warn_if_stale(self.backend.con, name)
        return self.backend.table(name)

    __getitem__ = table

    def sql(self, query: str) -> ibis.Table:
        """A SELECT as an ibis expression."""
        warn_if_stale(self.backend.con, query)
        return self.backend.sql(query)

    def query(self, sql: str, params: Any = None) -> duckdb.DuckDBPyConnection:
        """Run read-only SQL on a connection of its own, from which to fetch the result."""
        try:
            warn_if_stale(db := self._kept(self.store.read()), sql)
            return db.execute(sql, params)
        except duckdb.Error as error:
            raise TasteError(str(error)) from error

    @contextmanager
    def relation(self, sql: str) -> Iterator[duckdb.DuckDBPyRelation | None]:
        """Read-only SQL as a DuckDB relation, from which to stream a result of any size."""
        try:
            with self.store.read() as db:
                warn_if_stale(db, sql)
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
        """Build what is out of date, in the families `only` and for `scopes` if given.

        If a scope or model of your own fails, the rest is published, and then this raises.
        """
        refresh = Refresh(listed(only), listed(scopes), progress, with_models=True)
        (refreshed := refresh.publish(self.store)).raise_failures()
        return refreshed

    def _kept(self, db: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
        """A connection that outlives the call, until `close` at the latest."""
        self._connections.add(db)
        return db

    def _results(self) -> duckdb.DuckDBPyConnection:
        """A connection on which each of this release's tables has its own name."""
        if is_unmigrated(db := self.store.read()):
            db.close()
            log.warning(
                "%s is from an earlier release, so this reads an upgraded copy. "
                "`tastedb refresh` upgrades it for good.",
                self.path,
            )
            db = upgraded_copy(self.store)
        show_displaced_views(db)
        return self._kept(db)

    @contextmanager
    def _reading(
        self, warn_if_behind: str = "", *, keep_open: bool = False
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        """With `keep_open`, the connection can serve an ibis expression after the block."""
        db = self._results()
        try:
            yield db
            if warning := staleness(db, [warn_if_behind]):
                log.warning("%s Run `tastedb refresh`.", warning)
        except duckdb.CatalogException as error:
            raise TasteError(
                f"{self.path} lacks a table of this release. Run `tastedb refresh`. ({error})"
            ) from error
        finally:
            if not keep_open:
                db.close()
