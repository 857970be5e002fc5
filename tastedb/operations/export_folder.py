"""An export's folder, which a new export replaces whole.

A manifest in the folder lists the export's files. No other file is ever deleted.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tastedb.warehouse.files import confine, exchange, inherit_access, sync
from tastedb.warehouse.scratch import locked

MANIFEST = ".tastedb-export.json"


def read_manifest(folder: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, ValueError):
        return json.loads((folder / MANIFEST).read_text("utf-8"))
    return {}


def write_manifest(folder: Path, **contents: object) -> None:
    """Renamed into place, so that a kill never leaves files without the list that names them."""
    draft = folder / f"{MANIFEST}.new"
    draft.write_text(json.dumps(contents), "utf-8")
    draft.replace(folder / MANIFEST)


def added_by_user(folder: Path) -> set[str]:
    own = {MANIFEST, f"{MANIFEST}.new", *read_manifest(folder).get("files", [])}
    entries = folder.iterdir() if folder.exists() else ()
    return {entry.name for entry in entries if entry.name not in own or entry.is_dir()}


@contextmanager
def staged(folder: Path, warehouse: Path) -> Iterator[Path]:
    """A private folder beside `folder`, which takes its place if the block ends without error.

    Exports to one place queue here, so a snapshot taken in the block is the newest so far.
    """
    staging = _hidden(folder, "new")
    with locked(folder.parent):
        _tidy(folder)
        staging.mkdir(mode=0o700)
        try:
            yield staging
            _swap_in(staging, folder, warehouse)
        finally:
            _tidy(folder)


def remove_leftovers(folder: Path) -> None:
    """Delete what a killed export left beside `folder`, after any export under way has ended."""
    with suppress(FileNotFoundError), locked(folder.parent):
        _tidy(folder)


def _hidden(folder: Path, role: str) -> Path:
    return folder.with_name(f".{folder.name}.tastedb-{role}")


def _swap_in(staging: Path, folder: Path, warehouse: Path) -> None:
    for file in staging.iterdir():
        sync(file)
        confine(warehouse, file)
    if folder.exists():
        inherit_access(folder, staging)
        exchange(staging, folder, _hidden(folder, "old"))
    else:
        status = (staging / MANIFEST).stat()
        os.chown(staging, status.st_uid, status.st_gid)
        readable = status.st_mode & 0o444
        staging.chmod(0o700 | readable | readable >> 2)
        staging.rename(folder)
    sync(folder.parent)


def _tidy(folder: Path) -> None:
    """Delete an unfinished or replaced export. The user's files among it move on to `folder`."""
    staging, spare = _hidden(folder, "new"), _hidden(folder, "old")
    if spare.exists() and not folder.exists():
        spare.rename(folder)
    for leftover in filter(Path.exists, (staging, spare)):
        for name in added_by_user(leftover):
            folder.mkdir(exist_ok=True)
            (leftover / name).rename(folder / name)
        for file in sorted(leftover.iterdir(), key=lambda file: file.name == MANIFEST):
            file.unlink()
        leftover.rmdir()
