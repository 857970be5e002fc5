"""The format of tastedb_raw, and the migrations from each earlier one."""

from duckdb import DuckDBPyConnection
from duckdb.sqltypes import VARCHAR

from tastedb.domain import names
from tastedb.warehouse.scripts import run, scalar

FORMAT_VERSION = 2


def create(db: DuckDBPyConnection) -> None:
    run(db, "format/create")


def upgrade(db: DuckDBPyConnection) -> bool:
    """Bring a draft to the present format, and say whether it had an earlier one."""
    if scalar(db, "SELECT format_version FROM tastedb_raw.meta") == FORMAT_VERSION:
        return False
    for function in names.unify_punctuation, names.decomposed:
        db.create_function(function.__name__, function, [VARCHAR], VARCHAR)
    run(db, "format/upgrade_tables")
    run(db, "format/upgrade_names", not_plain=names.NOT_PLAIN)
    if returned := [user_id for (user_id,) in run(db, "format/upgrade_ids")]:
        erase_users(db, returned)
    return True


def erase_users(db: DuckDBPyConnection, user_ids: list[str]) -> bool:
    """Take users out of every raw table, and bar them from later loads. True if any was there."""
    [(was_there,)] = run(db, "ingest/remove_users", user_ids=user_ids)
    run(db, "ingest/find_orphans")
    run(db, "ingest/remove_repairs")
    run(db, "ingest/delete_orphans")
    for user_id in user_ids:
        run(db, "ingest/scrub_paths", user_id=user_id)
    return bool(was_there)
