"""Keeps other programs from writing to the live file while its copy is being changed."""

import fcntl
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import duckdb

from tastedb.domain.errors import BusyError, TasteError
from tastedb.warehouse.connection import connect, connect_to_warehouse


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


@contextmanager
def guarded(path: Path, patience: float, scratch: Path) -> Iterator[None]:
    """Inside the block, `path` is a whole warehouse that nobody can open for writing."""
    while True:
        # DuckDB waits for a writer to leave, or names it, and refuses what is no warehouse.
        with connect_to_warehouse(path, patience, scratch), path.open("rb") as file:
            _lock_for_reading(file)
            # A client that was killed leaves its last writes in a log, which a copy would miss.
            if not log_of(path).exists():
                yield
                return
        _fold_in_log(path, patience, scratch)


def _lock_for_reading(file: BinaryIO) -> None:
    """Take a lock that DuckDB respects, and that belongs to this open file.

    DuckDB's own belongs to the process, which loses it on closing any descriptor of the file.
    """
    if sys.platform == "linux":
        fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqq", fcntl.F_RDLCK, 0, 0, 0, 0))
    else:  # on macOS, flock and fcntl share their locks
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)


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
