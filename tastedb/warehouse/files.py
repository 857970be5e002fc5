"""Putting finished files or a folder in the place of old ones, whole or not at all."""

import ctypes
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tastedb.warehouse.scratch import fresh_folder

AT_FDCWD, RENAME_EXCHANGE = -100, 2


@contextmanager
def replacing(*paths: Path) -> Iterator[list[Path]]:
    """For each path, a draft with the same suffix, to be written in a private folder beside it.

    The drafts take the paths' places, with the mode that they have, if the block ends without
    an exception. A fault of the file system is an OSError, and leaves every path as it was.
    """
    with ExitStack() as stack:
        folders = [stack.enter_context(fresh_folder(p.parent, ".tastedb-draft-")) for p in paths]
        drafts = [f / f"new{path.suffix.lower()}" for f, path in zip(folders, paths, strict=True)]
        yield drafts
        move_into_place(drafts, paths)


def move_into_place(drafts: Sequence[Path], paths: Sequence[Path]) -> None:
    """Rename each draft, which is in a private folder, to its path. If one fails, none is."""
    for draft in drafts:
        sync(draft)
    *earlier, (last_draft, last_path) = zip(drafts, paths, strict=True)
    with ExitStack() as undo:
        for draft, path in earlier:
            if was_there := path.exists():
                link_or_copy(path, draft.with_name("old"))
            draft.replace(path)
            if was_there:
                undo.callback(draft.with_name("old").replace, path)
            else:
                undo.callback(path.unlink)
        last_draft.replace(last_path)
        undo.pop_all()
    for folder in {path.parent for path in paths}:
        with suppress(PermissionError):  # one may write in a folder that one cannot read
            sync(folder)


def link_or_copy(original: Path, new: Path) -> None:
    try:
        new.hardlink_to(original)
    except OSError:  # some file systems have no links
        shutil.copy2(original, new)


def inherit_access(old: Path, new: Path) -> None:
    """Give `new` the owner, group, mode and access list of `old`."""
    status, own = old.stat(), new.stat()
    if own.st_gid != status.st_gid:
        os.chown(new, -1, status.st_gid)
    with suppress(PermissionError):  # only root may give a file away
        os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)
    os.utime(new, ns=(own.st_atime_ns, own.st_mtime_ns))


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
