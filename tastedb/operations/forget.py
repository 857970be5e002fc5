"""Erases people from the facts, the results and the bytes of the file, in one write."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError, UsageError
from tastedb.ingest.removal import remove_user
from tastedb.operations.export import known_exports, register_exports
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
    exports = known_exports(store)
    if store.beside("exports").exists():
        register_exports(store, [path for path in exports if not _holds_id(path, user_ids)])
    return Forgotten(exports, own_tables)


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
