"""Erases people from the facts, the results and the bytes of the file, in one write."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.domain.names import decomposed
from tastedb.ingest.removal import is_known, remove_user
from tastedb.operations.export_folder import MANIFEST, remove_leftovers
from tastedb.operations.register import Register
from tastedb.pipeline.refresh import Refresh
from tastedb.pipeline.runner import Progress
from tastedb.warehouse import definitions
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
    definitions: list[str]
    """The scopes, models and sources whose text has one of the ids."""
    failures: Mapping[str, str]
    """Why a scope or model of the user's own could not be rebuilt."""


def require_known(store: Store, user_ids: Sequence[str]) -> None:
    """A mistyped id must not pass for an erasure."""
    with store.read() as db:
        for user_id in user_ids:
            if not is_known(db, user_id):
                raise TasteError(
                    f"There is no user {user_id!r}; ids are case-sensitive. To erase what an "
                    "undone load left of them, or to bar them in advance, add --even-if-absent."
                )


def forget(store: Store, user_ids: Sequence[str], progress: Progress) -> Forgotten:
    if not user_ids or not all(user_ids):
        raise UsageError("Give the id of the user to forget.")
    store.read().close()
    with store.write() as draft:
        remove_user(draft.db, *user_ids)
        draft.facts_changed()
        failures = Refresh(progress=progress).start_over(draft).failures
        own_tables = _own_tables_with(draft.db, user_ids)
        named = [
            f"{found.kind} {found.name}"
            for found in definitions.stored(draft.db)
            if _holds_id(f"{found.name} {found.query} {found.options.get('user', '')}", user_ids)
        ]
        progress("rewriting the file", 0)
        draft.must_erase = True
    # The register is pruned last, so that the try after a failed one still lists every export.
    exports, leftovers = _sweep_exports(Register(store, "exports"), user_ids)
    targets = Register(store, "targets").places()
    return Forgotten(exports, own_tables, targets, leftovers, named, failures)


def _sweep_exports(register: Register, user_ids: Sequence[str]) -> tuple[list[Path], list[str]]:
    """Delete what killed exports left. Gives the whole exports, and each failure to delete."""
    folders, failures = [Path(place) for place in register.places()], []
    for folder in folders:
        try:
            remove_leftovers(folder)
        except OSError as error:
            failures.append(f"{error.filename}: {error.strerror}")
    exports = [folder for folder in folders if os.path.lexists(folder / MANIFEST)]
    register.remove([str(folder) for folder in folders if _holds_id(str(folder), user_ids)])
    return exports, failures


def _own_tables_with(db: DuckDBPyConnection, user_ids: Sequence[str]) -> list[str]:
    forms = [form for user_id in user_ids for form in (user_id, decomposed(user_id))]

    def has_id(name: list[str]) -> bool:
        table = Sql(".".join(map(identifier, name)))
        return run(db, "operations/has_cell", table=table, values=forms) == [(True,)]

    return [shown for *name, shown in run(db, "operations/own_tables") if has_id(name)]


def _holds_id(text: str, user_ids: Sequence[str]) -> bool:
    """A very short id is in almost any text by chance, so it counts only as a word of its own."""
    patterns = [
        re.escape(user_id) if len(user_id) > 3 else rf"(?<![\w-]){re.escape(user_id)}(?![\w-])"
        for user_id in user_ids
    ]
    return bool(re.search("|".join(patterns), unicodedata.normalize("NFC", text), re.IGNORECASE))
