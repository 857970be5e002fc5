"""Takes a load or a user out of the raw layer."""

from duckdb import DuckDBPyConnection

from tastedb.warehouse.scripts import run


def undo(db: DuckDBPyConnection, load_id: int) -> None:
    run(db, "ingest/undo", load_id=load_id)
    run(db, "ingest/delete_orphans")


def remove_user(db: DuckDBPyConnection, user_id: str) -> bool:
    """Delete a user's facts, and have later loads set their rows aside. True if there were any.

    The deleted bytes stay in the file until it is rewritten.
    """
    [(was_there,)] = run(db, "ingest/remove_user", user_id=user_id.strip())
    run(db, "ingest/delete_orphans")
    run(db, "ingest/scrub_paths", user_id=user_id.strip())
    return bool(was_there)
