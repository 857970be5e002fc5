"""Keeps other programs from writing to the live file while its copy is being changed.

The guard is a read-only handle. It lives in a child process, because a process loses its lock on
a file whenever it closes any descriptor of it, as copying does.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from tastedb.domain.errors import BusyError, TasteError
from tastedb.warehouse.child_process import start_child, wait_for_parent
from tastedb.warehouse.connection import connect, connect_to_warehouse

HOLDING = "holding\n"
BUSY_STATUS = 75


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


@contextmanager
def guarded(path: Path, patience: float, scratch: Path) -> Iterator[None]:
    """Inside the block, `path` is a whole warehouse that nobody can open for writing."""
    with start_child(__name__, path, patience, scratch) as child:
        assert child.stdout
        try:
            answer = child.stdout.readline()
            if answer != HOLDING:
                reason = (answer + child.stdout.read()).strip() or f"{path} could not be locked."
                raise (BusyError if child.wait() == BUSY_STATUS else TasteError)(reason)
            yield
        finally:
            child.kill()


def hold(path: Path, patience: float, scratch: Path) -> None:
    db = connect_to_warehouse(path, patience, scratch)
    # A client that was killed leaves its last writes in a log, which a byte copy would miss.
    while log_of(path).exists():
        db.close()
        _fold_in_log(path, patience, scratch)
        db = connect_to_warehouse(path, patience, scratch)
    print(HOLDING, end="", flush=True)
    wait_for_parent()


def _fold_in_log(path: Path, patience: float, scratch: Path) -> None:
    try:
        with connect(path, read_only=False, patience=patience, spill=scratch) as writer:
            writer.execute("CHECKPOINT")
            # DuckDB leaves a log that has no whole write in it.
            log_of(path).unlink(missing_ok=True)
    except BusyError as error:
        raise BusyError(
            f"A program that was killed left writes in {log_of(path)}. To take them in, even "
            f"readers must disconnect for a moment. {error}"
        ) from error
    except duckdb.Error as error:
        raise TasteError(f"The writes in {log_of(path)} could not be taken in: {error}") from error


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly if the parent has been killed
    try:
        hold(Path(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3]))
    except TasteError as error:
        print(error)
        sys.exit(BUSY_STATUS if isinstance(error, BusyError) else 1)
