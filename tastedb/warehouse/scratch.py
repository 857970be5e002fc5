"""Private folders for one writer's work, which a killed writer cannot leave behind for long."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def fresh_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Earlier folders with this prefix are removed first, so the caller must hold the turn."""
    for entry in parent.iterdir():
        if entry.name.startswith(prefix):
            shutil.rmtree(entry, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder:
        yield Path(folder)
