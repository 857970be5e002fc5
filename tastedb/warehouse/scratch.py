"""Private folders for work in progress. One that a killed process left is removed by the next."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock on a folder. The system releases it if the process is killed."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def sweep(parent: Path, prefix: str) -> None:
    """Remove the folders with this prefix that no living process is using."""
    with suppress(OSError):
        for folder in [entry for entry in parent.iterdir() if entry.name.startswith(prefix)]:
            with suppress(OSError), locked(folder, wait=False):
                shutil.rmtree(folder)


@contextmanager
def fresh_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A new folder of mode 0700, which is removed when the block ends."""
    sweep(parent, prefix)
    while True:  # another process may sweep the folder before it is locked
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(None, prefix, parent)))
            with suppress(FileNotFoundError):
                stack.enter_context(locked(folder))
            if folder.exists():
                yield folder
                return
