"""Keeps other programs from writing to the live file while its copy is being changed.

The guard is a read-only handle. It lives in a child process, because a process loses its lock on
a file whenever it closes any descriptor of it, as copying does.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tastedb.errors import BusyError, TasteError
from tastedb.warehouse.connection import connect, connect_to_warehouse
from tastedb.warehouse.tether import tethered, until_released

HOLDING = "holding\n"
BUSY_STATUS = 75


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


@contextmanager
def guarded(path: Path, patience: float) -> Iterator[None]:
    """Inside the block, `path` is a whole warehouse that nobody can open for writing."""
    with tethered(__name__, path, patience) as child:
        assert child.stdout
        try:
            answer = child.stdout.readline()
            if answer != HOLDING:
                reason = (answer + child.stdout.read()).strip() or f"{path} could not be locked."
                raise (BusyError if child.wait() == BUSY_STATUS else TasteError)(reason)
            yield
        finally:
            child.kill()


def hold(path: Path, patience: float) -> None:
    db = connect_to_warehouse(path, patience)
    # A client that was killed leaves its last writes in a log, which a byte copy would miss.
    while log_of(path).exists():
        db.close()
        with connect(path, read_only=False, patience=patience) as writer:
            writer.execute("CHECKPOINT")
        db = connect_to_warehouse(path, patience)
    print(HOLDING, end="", flush=True)
    until_released()


if __name__ == "__main__":
    try:
        hold(Path(sys.argv[1]), float(sys.argv[2]))
    except TasteError as error:
        print(error)
        sys.exit(BUSY_STATUS if isinstance(error, BusyError) else 1)
