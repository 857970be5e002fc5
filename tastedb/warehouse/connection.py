"""Opening a warehouse file with DuckDB, and refusing what is not one."""

import os
import re
import tempfile
import time
import uuid
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain import settings
from tastedb.domain.errors import BusyError, TasteError
from tastedb.warehouse.formats import FORMAT_VERSION
from tastedb.warehouse.quoting import literal

CATALOG = "tastedb"
SQL_ALONE = 0.75
"""DuckDB's share of `memory`. The rest is for Python, and for what DuckDB does not count."""
LEAST_FOR_SQL = 3e8


@cache
def _private_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="tastedb-")


def connect(
    path: Path,
    *,
    read_only: bool,
    patience: float = 0,
    spill: Path | None = None,
    is_logged: bool = True,
) -> DuckDBPyConnection:
    """A connection to the file that is at `path` now.

    `duckdb.connect(path)` would hand back the snapshot that this process first opened there.
    Work past the memory limit goes into `spill`, else into a private temporary folder. Unless
    `is_logged`, changes reach the file only at a checkpoint, and a commit waits for no disk.
    """
    spill = (spill or Path(_private_folder().name)) / f"spill-{uuid.uuid4()}"
    db = duckdb.connect(
        ":memory:", config={"autoinstall_known_extensions": False, "temp_directory": str(spill)}
    )
    # With replacements, a name that is no table would be looked for among Python's variables.
    db.execute(
        "SET TimeZone = 'UTC'; SET enable_progress_bar = false;"
        " SET python_enable_replacements = false"
    )
    recovery = "default" if is_logged else "no_wal_writes"
    options = f"TYPE duckdb, READ_ONLY {read_only}, RECOVERY_MODE '{recovery}'"
    deadline = time.monotonic() + patience
    while True:
        try:
            db.execute(f"ATTACH {literal(path)} AS {CATALOG} ({options})")
            return db.execute(f"USE {CATALOG}")
        except duckdb.Error as error:
            holder = _holder(error)
            if holder and time.monotonic() < deadline:
                time.sleep(0.1)
                continue
            db.close()
            if not holder:
                raise TasteError(f"{path} cannot be opened as a warehouse: {error}") from error
            raise BusyError(
                f"{path} is locked by {holder}. Close that program, or have it connect "
                "read-only: `duckdb -readonly FILE`, or duckdb.connect(FILE, read_only=True)."
            ) from error


def _holder(error: duckdb.Error) -> str | None:
    if "Unique file handle conflict" in str(error):
        return f"a connection of this program (PID {os.getpid()})"
    if "Could not set lock" not in str(error):
        return None
    named = re.search(r"Conflicting lock is held in (.*?\(?PID \d+\)?)", str(error))
    return named[1] if named else "another program"


def connect_to_warehouse(
    path: Path, patience: float, spill: Path | None = None
) -> DuckDBPyConnection:
    """A read-only connection, provided that the file is a warehouse that this release can read."""
    if not path.exists():
        raise TasteError(f"There is no warehouse at {path}. `tastedb load FILE` makes one.")
    db = connect(path, read_only=True, patience=patience, spill=spill)
    try:
        [(version,)] = db.sql("SELECT format_version FROM tastedb_raw.meta").fetchall()
    except (duckdb.Error, ValueError) as error:
        db.close()
        raise TasteError(f"{path} is a DuckDB file, but no tastedb warehouse.") from error
    if version > FORMAT_VERSION:
        db.close()
        raise TasteError(
            f"{path} has format version {version}, and this tastedb reads up to "
            f"{FORMAT_VERSION}. Upgrade tastedb."
        )
    return db


def apply_settings(db: DuckDBPyConnection) -> None:
    """Limit the connection's resources, and offer each setting to SQL through `getvariable`."""
    values, statements = settings.read(db), []
    for key, value in values.items():
        sql_type = settings.SETTINGS[key].kind.sql_type
        statements.append(f"SET VARIABLE {key} = {literal(value)}::{sql_type}")
    db.execute(";".join(statements))
    limit_resources(db, values)


def limit_resources(
    db: DuckDBPyConnection, values: dict[str, Any], share: float = SQL_ALONE
) -> None:
    """Keep to the settings `threads` and `memory`, of which DuckDB gets `share`."""
    if values["threads"]:
        db.execute(f"SET threads = {values['threads']}")
    if values["memory"]:
        limit_sql(db, settings.in_bytes(values["memory"]), share)


def limit_sql(db: DuckDBPyConnection, memory: float, share: float) -> None:
    """Past its share of `memory`, DuckDB spills to disk."""
    limit = max(memory * share, min(memory, LEAST_FOR_SQL))
    db.execute(f"SET memory_limit = '{limit:.0f} bytes'")


def memory_advice(error: duckdb.OutOfMemoryException) -> str:
    return (
        f"{str(error).splitlines()[0]}. Allow more with `tastedb set memory`, "
        "or need less with `tastedb set threads 1`."
    )


@cache
def machine_memory() -> float:
    """In bytes. DuckDB's default limit is 80% of it, and heeds a container's limit."""
    with duckdb.connect() as db:
        sql = "SELECT parse_formatted_bytes(current_setting('memory_limit'))"
        return db.sql(sql).fetchall()[0][0] / 0.8


def is_unmigrated(db: DuckDBPyConnection) -> bool:
    """Whether the file has an earlier format, which its next write will upgrade."""
    return db.sql("SELECT format_version FROM tastedb_raw.meta").fetchall() < [(FORMAT_VERSION,)]
