"""Takes a load or a user out of the raw layer."""

from duckdb import DuckDBPyConnection

from tastedb.domain.names import decomposed, user_id_of
from tastedb.warehouse.formats import erase_users
from tastedb.warehouse.scripts import run


def undo(db: DuckDBPyConnection, load_id: int) -> None:
    run(db, "ingest/undo", load_id=load_id)
    run(db, "ingest/find_orphans")
    run(db, "ingest/delete_orphans")


def is_known(db: DuckDBPyConnection, user_id: str) -> bool:
    """Whether a user is stored, or was forgotten."""
    user_id = user_id_of(user_id)
    [(found,)] = run(db, "ingest/is_known", user_id=user_id, decomposed=decomposed(user_id))
    return bool(found)


def remove_user(db: DuckDBPyConnection, *user_ids: str) -> bool:
    """Delete the users' facts, and have later loads set their rows aside. True if there were any.

    The deleted bytes stay in the file until it is rewritten.
    """
    return erase_users(db, [user_id_of(user_id) for user_id in user_ids])
