"""Takes a load or a user out of the raw layer."""

from duckdb import DuckDBPyConnection

from tastedb.ingest.script import run


def undo(db: DuckDBPyConnection, load_id: int) -> None:
    run(db, "undo", load_id=load_id)
    run(db, "orphans")


def remove_user(db: DuckDBPyConnection, user_id: str) -> bool:
    """Delete a user's facts, and have later loads set their rows aside. True if there were any.

    The deleted bytes stay in the file until it is rewritten.
    """
    [(was_there,)] = run(db, "remove_user", user_id=user_id.strip())
    run(db, "orphans")
    scrub(db, user_id.strip())
    return bool(was_there)


def scrub(db: DuckDBPyConnection, user_id: str) -> None:
    """Take an id out of the recorded file names."""
    run(db, "scrub", user_id=user_id)
