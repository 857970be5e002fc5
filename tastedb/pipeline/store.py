"""A store whose warehouse has the graph's tables from its first write, and after a migration."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.pipeline.graph import FAMILIES, graph
from tastedb.pipeline.ledger_tables import RUNS
from tastedb.pipeline.marks import mark, stored_objects
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.schema import Schema, schema_hashes
from tastedb.pipeline.step import qualified
from tastedb.warehouse import scripts
from tastedb.warehouse.connection import apply_settings
from tastedb.warehouse.scratch import fresh_folder
from tastedb.warehouse.store import Draft, Store

log = logging.getLogger("tastedb")


class _Store(Store):
    @contextmanager
    def write(self) -> Iterator[Draft]:
        with super().write() as draft, _upgrading(draft) as built:
            yield draft
            if built and not draft.is_discarded:
                log.warning("Upgrading %s to this release. Its results are built anew.", self.path)


def open_store(path: str | os.PathLike[str]) -> Store:
    return _Store(path)


def upgraded_copy(store: Store) -> DuckDBPyConnection:
    """A connection to the warehouse as its next write will make it. The file is left as it is."""
    parent, prefix = store.drafts
    if not os.access(parent, os.W_OK):
        parent = Path(tempfile.gettempdir())
    with fresh_folder(parent, prefix) as folder:
        copy = open_store(shutil.copyfile(store.path, folder / store.path.name))
        with Store.write(copy) as draft, _upgrading(draft, always_builds=True):
            pass
        return copy.read()  # which outlasts the file's name


@contextmanager
def _upgrading(draft: Draft, always_builds: bool = False) -> Iterator[list[tuple[str, str]]]:
    """Gives the results that an upgrade dropped. They are built again after the block's changes."""
    built = _drop_format_1_results(draft.db) if draft.was_upgraded else []
    if draft.is_new or draft.was_upgraded:
        Schema(draft.db, graph()).update()
    yield built
    if (built or always_builds) and not draft.is_discarded:
        apply_settings(draft.db)
        _build_again(draft, built)


def _drop_format_1_results(db: DuckDBPyConnection) -> list[tuple[str, str]]:
    """Gives the family and scope of each. Only the record of runs is kept."""
    built = []
    with suppress(duckdb.CatalogException):
        built = db.sql("SELECT DISTINCT family, scope FROM tastedb_core.ledger_builds").fetchall()
    for kind, name in scripts.run(db, "pipeline/format_1_objects", names=list(graph().writer_of)):
        db.execute(f"DROP {kind} {name}")
    if (runs := qualified(RUNS.name)) in stored_objects(db):
        mark(db, runs, schema_hashes(graph())[runs])
    return built


def _build_again(draft: Draft, built: list[tuple[str, str]]) -> None:
    """So that no view is emptied by the upgrade."""
    requests = [Refresh([family for family in FAMILIES if family in ("facts", *dict(built))])]
    if scopes := [scope for family, scope in built if family == "representative" and scope]:
        requests.append(Refresh(["representative"], scopes, is_strict=False))
    for refresh in requests:
        if not refresh.if_current(draft.db):
            replace(refresh, skips_too_large=True).apply(draft)
