"""The checker, run on anyone's file of users and items."""

import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.ingest import readers
from tastedb.ingest.readers.batch import FIELDS, Batch, Options
from tastedb.ingest.sources import name_of
from tastedb.privacy.audit import DISCLAIMER
from tastedb.privacy.checker import check
from tastedb.privacy.mode import Mode
from tastedb.warehouse.records import Record

UNREAD = {"time": "", "ms_played": "", "timezone": "", "genre": ""}
MUSIC = [field for field in FIELDS if field not in ("user_id", *UNREAD)]


def inspect(source: object, mode: Mode, max_risk: float, options: Options) -> Record:
    options = replace(options, kind="likes", map={**UNREAD, **options.map})
    columns: list[str] = []
    with (
        tempfile.TemporaryDirectory(prefix="tastedb-") as scratch,
        duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": scratch}
        ) as db,
    ):
        db.execute("SET enable_progress_bar = false")
        db.execute("CREATE TABLE given (user_id VARCHAR, item_id VARCHAR)")
        rows = 0
        for batch in readers.read(db, source, options, Path(scratch)):
            if not isinstance(batch, Batch):
                raise TasteError(f"{batch.source} cannot be checked: {batch.reason}.")
            with readers.explained(batch.source):
                rows += _take(db, batch)
            columns += batch.mapping.values()
        if not rows:
            raise TasteError(f"{name_of(source)} has no rows, so there is nothing to check.")
        verdict = check(db, "given", mode.k, mode.known)
    risk = verdict.exposed_users / verdict.users
    return {
        "release": name_of(source),
        "columns": list(dict.fromkeys(columns)),
        "k": mode.k,
        "known": mode.known,
        "guarantee": mode.guarantee,
        "holds": not verdict.exposed_users,
        **asdict(verdict),
        "repeated_rows": rows - verdict.pairs,
        "risk": risk,
        "max_risk": max_risk,
        "is_over_limit": risk > max_risk,
        "disclaimer": DISCLAIMER,
    }


def _take(db: DuckDBPyConnection, batch: Batch) -> int:
    """An item is all that a row says of it, as spelled: a reader can tell two spellings apart."""
    if "user_id" not in batch.columns:
        raise TasteError(
            f"{batch.source}: no column of users was recognised; name it with --map user_id=COLUMN"
        )
    cells = [f"coalesce(trim({field}::VARCHAR), '')" for field in MUSIC if field in batch.columns]
    db.execute(
        "CREATE OR REPLACE TEMP VIEW taken AS SELECT row_number,"
        " nullif(trim(user_id::VARCHAR), '') AS user_id,"
        f" nullif(rtrim(concat_ws(chr(31), {', '.join(cells)}), chr(31)), '') AS item_id"
        f" FROM {batch.relation}"
    )
    partial = "FROM taken WHERE (user_id IS NULL) != (item_id IS NULL) ORDER BY row_number LIMIT 1"
    for row, user, _ in db.sql(partial).fetchall():
        lack = "a user but no item" if user else "an item but no user"
        raise TasteError(f"{batch.source}: data row {row} has {lack}; complete or remove it")
    return db.execute(
        "INSERT INTO given SELECT user_id, item_id FROM taken WHERE user_id IS NOT NULL"
    ).fetchall()[0][0]
