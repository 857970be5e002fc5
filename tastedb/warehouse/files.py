"""Putting a finished file or folder in the place of an old one."""

import ctypes
import os
import shutil
import stat
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

AT_FDCWD, RENAME_EXCHANGE = -100, 2


def inherit_access(old: Path, new: Path) -> None:
    """Give `new` the owner, group, mode and access list of `old`."""
    status = old.stat()
    if new.stat().st_gid != status.st_gid:
        os.chown(new, -1, status.st_gid)
    with suppress(PermissionError):  # only root may give a file away
        os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)
    os.utime(new)


def confine(original: Path, derived: Path) -> None:
    """Let those read `derived` who can read `original`, and nobody else."""
    try:
        inherit_access(original, derived)
    except PermissionError:  # its group is not one of ours
        derived.chmod(0o600)
        return
    mode, group = stat.S_IMODE(original.stat().st_mode) & 0o666, original.stat().st_gid
    for folder in set(original.parents) - set(derived.parents):
        status = folder.stat()
        if not status.st_mode & stat.S_IXOTH:
            lets_group_in = status.st_mode & stat.S_IXGRP and status.st_gid == group
            mode &= 0o660 if lets_group_in else 0o600
    derived.chmod(mode)


def exchange(first: Path, second: Path, spare: Path) -> None:
    """Swap two folders: in one step where the system can, else by way of the name `spare`."""
    at_once = getattr(ctypes.CDLL(None), "renameat2", None)
    if not at_once or at_once(AT_FDCWD, bytes(first), AT_FDCWD, bytes(second), RENAME_EXCHANGE):
        second.rename(spare)
        first.rename(second)
        spare.rename(first)


@contextmanager
def syncing(path: Path) -> Iterator[None]:
    """Flush what `path` holds so far, while the block runs."""
    with path.open("rb") as file, ThreadPoolExecutor(1) as pool:
        flushing = pool.submit(os.fsync, file.fileno())
        yield
        flushing.result()


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
