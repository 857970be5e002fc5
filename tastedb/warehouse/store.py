"""A warehouse file: snapshots to read, and writes that replace it whole or not at all."""

import fcntl
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.warehouse import formats, scripts
from tastedb.warehouse.connection import (
    apply_settings,
    connect,
    connect_to_warehouse,
    memory_advice,
)
from tastedb.warehouse.files import inherit_access, move_into_place, syncing
from tastedb.warehouse.guard import guarded, log_of
from tastedb.warehouse.quoting import quoted
from tastedb.warehouse.rewrite import rewritten
from tastedb.warehouse.scratch import fresh_folder, sweep

READ_PATIENCE = 2.0
MOST_DELETED = 0.1

log = logging.getLogger("tastedb")


class DiskError(TasteError):
    """The file system failed a write, as when it is full; a later try may work."""


@dataclass
class Draft:
    """The private copy that a write changes."""

    db: DuckDBPyConnection
    path: Path
    is_new: bool
    was_upgraded: bool = False
    is_discarded: bool = False
    must_erase: bool = False
    """Whether the published file must be free of the bytes of deleted rows."""

    @property
    def scratch(self) -> Path:
        """A private folder that is removed when the write ends."""
        return self.path.parent

    def facts_changed(self) -> None:
        """Mark every result as behind the facts."""
        self.db.execute("UPDATE tastedb_raw.meta SET facts_version = facts_version + 1")

    def discard(self) -> None:
        self.is_discarded = True


class Store:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()
        if str(self.path) != os.fsencode(self.path).decode("utf-8", "replace"):
            raise UsageError(
                f"DuckDB cannot open a path that is not UTF-8. Rename {str(self.path)!a}."
            )
        self.patience = 30.0
        """Seconds that a write waits for a program that has the file open for writing."""
        self.drafts = self.path.parent, f".{self.path.name}.draft-"

    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> DuckDBPyConnection:
        """A read-only connection to the present snapshot, which later writes leave as it is."""
        sweep(*self.drafts)  # the command after a killed one may have nothing to write
        db = connect_to_warehouse(self.path, min(self.patience, READ_PATIENCE))
        apply_settings(db)
        return db

    @contextmanager
    def write(self) -> Iterator[Draft]:
        """A copy to change. It becomes the warehouse when the block ends without an exception."""
        if "?" in str(self.path):
            raise UsageError(f"DuckDB cannot write to a path with a ? in it. Rename {self.path}.")
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._turn(), fresh_folder(*self.drafts) as scratch, ExitStack() as guard:
                copy = scratch / "draft.duckdb"
                if is_new := not self.exists():
                    self._refuse_stray_log()
                else:
                    if not os.access(self.path, os.W_OK):
                        raise TasteError(f"{self.path} is read-only for you.")
                    guard.enter_context(guarded(self.path, self.patience, scratch))
                    shutil.copyfile(self.path, copy)
                db = connect(copy, read_only=False, spill=scratch, is_logged=False)
                draft = Draft(db, copy, is_new)
                with syncing(copy), draft.db:  # or the checkpoint waits for the whole copy
                    draft.db.execute("SET max_vacuum_tasks = 0")
                    if is_new:
                        formats.create(draft.db)
                    apply_settings(draft.db)
                    # A migration may erase a forgotten user who came back in another spelling.
                    draft.was_upgraded = draft.must_erase = formats.upgrade(draft.db)
                    yield draft
                    if draft.is_discarded:
                        return
                    _checkpoint(draft.db)
                self._publish(rewritten(copy) if draft.must_erase else copy)

    def beside(self, suffix: str) -> Path:
        """A hidden name in the warehouse's folder."""
        return self.path.with_name(f".{self.path.name}.{suffix}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        unchanged = f"{self.path} was left as it was"
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise TasteError(f"{unchanged}: {memory_advice(error)}") from error
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            raise DiskError(f"{unchanged}: {error}") from error

    def _refuse_stray_log(self) -> None:
        # DuckDB would replay it into the new warehouse.
        if (stray := log_of(self.path)).exists():
            raise TasteError(
                f"{stray} belongs to a database that is no longer there. Move or delete it."
            )

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Writers queue here."""
        lock = os.open(self.beside("lock"), os.O_RDONLY | os.O_CREAT)
        try:
            with suppress(PermissionError):  # whatever the umask, other writers must open it too
                os.fchmod(lock, 0o644)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.warning("Waiting for another tastedb command to finish writing %s", self.path)
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            os.close(lock)

    def _publish(self, copy: Path) -> None:
        if log_of(copy).exists():
            raise DiskError(f"{self.path} was left as it was: its copy was not written whole.")
        copy.chmod(0o600)
        if self.exists():
            inherit_access(self.path, copy)
        move_into_place([copy], [self.path])


def _checkpoint(db: DuckDBPyConnection) -> None:
    """DuckDB's vacuum would write the end of each new table twice, so it waits for deleted rows."""
    tables = scripts.run(db, "pipeline/large_tables")
    live = sum(scripts.scalar(db, f"SELECT count(*) FROM {quoted(name)}") for name, _ in tables)
    if sum(stored for _, stored in tables) > live * (1 + MOST_DELETED):
        db.execute("RESET max_vacuum_tasks")
    db.execute("PRAGMA force_checkpoint; CHECKPOINT")  # even if DuckDB's estimate of changes is 0
