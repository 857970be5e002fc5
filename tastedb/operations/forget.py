"""Erases people from the facts, the results and the bytes of the file, in one write."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.removal import remove_user
from tastedb.operations.export_folder import MANIFEST, remove_leftovers
from tastedb.operations.register import Register
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress
from tastedb.warehouse.quoting import identifier
from tastedb.warehouse.scripts import Sql, run
from tastedb.warehouse.store import Store


@dataclass(frozen=True)
class Forgotten:
    """Where the people may still be found."""

    exports: list[Path]
    own_tables: list[str]
    """Tables that tastedb did not make, in which a cell equals one of the ids."""
    targets: list[str]
    """The PostgreSQL schemas that were published to."""
    leftovers: list[str]
    """Why the files that a killed export left could not be deleted."""


def require_known(store: Store, user_ids: Sequence[str]) -> None:
    """A mistyped id must not pass for an erasure."""
    with store.read() as db:
        for user_id in user_ids:
            if run(db, "operations/is_known_user", user_id=user_id) == [(False,)]:
                raise TasteError(
                    f"There is no user {user_id!r}; ids are case-sensitive. To erase what an "
                    "undone load left of them, or to bar them in advance, add --even-if-absent."
                )


def forget(store: Store, user_ids: Sequence[str], progress: Progress) -> Forgotten:
    if not user_ids or not all(user_ids):
        raise UsageError("Give the id of the user to forget.")
    store.read().close()
    with store.write() as draft:
        for user_id in user_ids:
            remove_user(draft.db, user_id)
        draft.facts_changed()
        Refresh(progress=progress).start_over(draft)
        own_tables = _own_tables_with(draft.db, user_ids)
        progress("rewriting the file", 0)
        draft.must_erase = True
    # The register is pruned last, so that the try after a failed one still lists every export.
    exports, leftovers = _sweep_exports(Register(store, "exports"), user_ids)
    return Forgotten(exports, own_tables, Register(store, "targets").places(), leftovers)


def _sweep_exports(register: Register, user_ids: Sequence[str]) -> tuple[list[Path], list[str]]:
    """Delete what killed exports left. Gives the whole exports, and each failure to delete."""
    folders, failures = [Path(place) for place in register.places()], []
    for folder in folders:
        try:
            remove_leftovers(folder)
        except OSError as error:
            failures.append(f"{error.filename}: {error.strerror}")
    exports = [folder for folder in folders if os.path.lexists(folder / MANIFEST)]
    register.remove([str(folder) for folder in folders if _holds_id(folder, user_ids)])
    return exports, failures


def _own_tables_with(db: DuckDBPyConnection, user_ids: Sequence[str]) -> list[str]:
    def has_id(name: tuple[str, ...]) -> bool:
        table = Sql(".".join(map(identifier, name)))
        return run(db, "operations/has_cell", table=table, values=list(user_ids)) == [(True,)]

    return [".".join(name) for name in run(db, "operations/own_tables") if has_id(name)]


def _holds_id(path: Path, user_ids: Sequence[str]) -> bool:
    # A very short id is in almost any path by chance.
    return any(
        user_id in path.parts or (len(user_id) > 3 and user_id.lower() in str(path).lower())
        for user_id in user_ids
    )
