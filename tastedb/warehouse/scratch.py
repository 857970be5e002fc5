"""Private folders for one writer's work, which a killed writer cannot leave behind for long."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def leftovers(parent: Path, prefix: str) -> list[Path]:
    return [entry for entry in parent.iterdir() if entry.name.startswith(prefix)]


def sweep(parent: Path, prefix: str) -> None:
    for folder in leftovers(parent, prefix):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def fresh_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Earlier folders with this prefix are removed first, so the caller must hold the turn."""
    sweep(parent, prefix)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder:
        yield Path(folder)
