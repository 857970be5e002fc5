"""A folder into which files are dropped. They are only read, and each becomes one load."""

import hashlib
import os
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import psutil

from tastedb.domain.errors import TasteError
from tastedb.ingest.load import load
from tastedb.ingest.readers.files import can_list
from tastedb.ingest.receipt import Receipt
from tastedb.ingest.sources import options_of
from tastedb.warehouse.guard import log_of
from tastedb.warehouse.quoting import rows
from tastedb.warehouse.scripts import scalar
from tastedb.warehouse.store import Draft, Store

SEEN = "tastedb_core.inbox_files"
SALT = "SELECT salt FROM tastedb_raw.meta"
IGNORED = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini|lost\+found)$", re.IGNORECASE)
UNFINISHED = {".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp"}


@dataclass(frozen=True)
class Arrival:
    path: Path
    name: str
    """Within the inbox."""
    size: int
    modified: int

    def has_changed(self) -> bool:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return False
        return (status.st_size, status.st_mtime_ns) != (self.size, self.modified)

    def mark(self, salt: str) -> str:
        """A hash of this version of the file. Its name is not stored, as it may be a user's."""
        return hashlib.sha256(
            ascii((salt, self.name, self.size, self.modified)).encode()
        ).hexdigest()


def new_files(store: Store, inbox: Path, settle: float) -> tuple[list[Arrival], list[Arrival]]:
    """Those that are ready, oldest first, and those that may still be being written."""
    require_folder(inbox)
    salt, seen = _seen(store)
    ready, unfinished = list[Arrival](), list[Arrival]()
    being_written = _open_for_writing()
    for path in _candidates(store, inbox):
        try:
            status = path.stat()
        except FileNotFoundError:  # renamed since it was listed
            continue
        file = Arrival(path, str(path.relative_to(inbox)), status.st_size, status.st_mtime_ns)
        if file.mark(salt) in seen:
            continue
        # A sender can set mtime to a time in the future, but cannot set ctime.
        is_quiet = time.time() - min(status.st_mtime, status.st_ctime) >= settle
        is_whole = path.suffix.lower() not in UNFINISHED and path.resolve() not in being_written
        (ready if is_quiet and is_whole else unfinished).append(file)
    return sorted(ready, key=lambda file: (file.modified, file.name)), unfinished


def load_file(
    store: Store, file: Arrival, load_options: Mapping[str, Any], user_from_folder: bool
) -> Receipt | None:
    """None if the file turns out to be growing, in which case nothing is stored."""

    def discard_if_grown(draft: Draft, load_id: int) -> None:
        if file.has_changed():
            draft.discard()

    keywords = dict(load_options)
    replace = keywords.pop("replace", False)
    if user_from_folder and len(parts := Path(file.name).parts) > 1:
        keywords["user"] = parts[0]
    # Without a user, any two people's exports would become one person's.
    options = options_of(**keywords, require_user=True)
    try:
        receipt = load(store, [file.path], options, replace=replace, finish=discard_if_grown)
    except TasteError:
        if file.has_changed():
            return None
        raise
    return receipt if receipt.load_id or not file.has_changed() else None


def require_folder(inbox: Path) -> None:
    if not inbox.is_dir() or not can_list(inbox):
        raise TasteError(f"The inbox {inbox} is not a folder that you can read.")


def record(store: Store, files: list[Arrival]) -> None:
    """Have later runs pass over these files unread, even once their load has been undone."""
    if not files or not store.exists():
        return
    with store.write() as draft:
        salt = scalar(draft.db, SALT)
        draft.db.execute(f"CREATE TABLE IF NOT EXISTS {SEEN} (mark VARCHAR)")
        draft.db.execute(f"INSERT INTO {SEEN} {rows([file.mark(salt)] for file in files)}")


def _seen(store: Store) -> tuple[str, set[str]]:
    """The salt and the recorded marks. The table of marks is made by the first `record`."""
    if store.exists():
        with store.read() as db, suppress(duckdb.CatalogException):
            return scalar(db, SALT), {mark for (mark,) in db.table(SEEN).fetchall()}
    return "", set()


def _candidates(store: Store, inbox: Path) -> Iterable[Path]:
    """The files, and the subfolders that cannot be read, whose loads will fail and say so."""

    def refuse(error: OSError) -> None:
        raise TasteError(f"{error.filename}: {error.strerror}") from error

    for folder, subfolders, names in os.walk(inbox, onerror=refuse):
        inner = [Path(folder, name) for name in subfolders if not IGNORED.match(name)]
        subfolders[:] = [path.name for path in inner if can_list(path)]
        yield from (path for path in inner if not can_list(path))
        for path in (Path(folder, name) for name in names if not IGNORED.match(name)):
            if path.is_file() and path not in (store.path, log_of(store.path)):
                yield path


def _open_for_writing() -> set[Path]:
    """Only Linux tells a writer from a reader, and only root sees every process."""
    return {
        Path(file.path)
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or ()
        if getattr(file, "mode", "r") != "r"
    }
