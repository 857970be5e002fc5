"""The format of tastedb_raw, and the migrations from each earlier one."""

from duckdb import DuckDBPyConnection

from tastedb.warehouse import scripts

FORMAT_VERSION = 1


def create(db: DuckDBPyConnection) -> None:
    scripts.run(db, "format/create")


def upgrade(db: DuckDBPyConnection) -> bool:
    """Bring a draft to the present format, and say whether it had an earlier one."""
    return False
