"""A warehouse file: snapshots to read, and writes that replace it whole or not at all."""

import fcntl
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb import settings
from tastedb.errors import TasteError
from tastedb.pipeline.shape import reshape
from tastedb.warehouse.connection import connect, connect_to_warehouse
from tastedb.warehouse.guard import guarded, log_of
from tastedb.warehouse.scratch import fresh_folder

FORMAT = Path(__file__).with_name("format.sql")
READ_PATIENCE = 2.0

log = logging.getLogger("tastedb")


@dataclass
class Draft:
    """The private copy that a write changes."""

    db: DuckDBPyConnection
    path: Path
    is_discarded: bool = False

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
        self.patience = 30.0
        """Seconds that a write waits for a program that has the file open for writing."""

    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> DuckDBPyConnection:
        """A read-only connection to the present snapshot, which later writes leave as it is."""
        db = connect_to_warehouse(self.path, min(self.patience, READ_PATIENCE))
        settings.apply(db)
        return db

    @contextmanager
    def write(self) -> Iterator[Draft]:
        """A copy to change. It becomes the warehouse when the block ends without an exception."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._turn(), self._scratch() as scratch, ExitStack() as guard:
                copy = scratch / "draft.duckdb"
                if not (is_new := not self.exists()):
                    guard.enter_context(guarded(self.path, self.patience))
                    if not os.access(self.path, os.W_OK):
                        raise TasteError(f"{self.path} is read-only for you.")
                    shutil.copyfile(self.path, copy)
                draft = Draft(connect(copy, read_only=False), copy)
                try:
                    if is_new:
                        draft.db.execute(FORMAT.read_text(encoding="utf-8"))
                    settings.apply(draft.db)
                    if is_new:
                        reshape(draft.db)
                    yield draft
                    if draft.is_discarded:
                        return
                    draft.db.execute("CHECKPOINT")
                finally:
                    draft.db.close()
                self._publish(draft.path)
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            raise TasteError(f"{self.path} was left as it was: {error}") from error

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Writers queue here."""
        lock = os.open(self._beside("lock"), os.O_RDONLY | os.O_CREAT, 0o644)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.warning("Waiting for another tastedb command to finish writing %s", self.path)
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            os.close(lock)

    def _scratch(self) -> AbstractContextManager[Path]:
        """A folder on the warehouse's own disk, from which a rename is atomic."""
        return fresh_folder(self.path.parent, self._beside("draft-").name)

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{suffix}")

    def _publish(self, copy: Path) -> None:
        if log_of(copy).exists():
            raise TasteError(f"{self.path} was left as it was: its copy was not written whole.")
        copy.chmod(0o600)
        if self.exists():
            _inherit_access(self.path, copy)
        _sync(copy)
        copy.replace(self.path)
        _sync(self.path.parent)


def _inherit_access(old: Path, new: Path) -> None:
    status = old.stat()
    if new.stat().st_gid != status.st_gid:
        os.chown(new, -1, status.st_gid)
    with suppress(PermissionError):  # only root may give a file away
        os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)
    new.touch()


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
