"""The checker, run on anyone's table of users and items."""

from collections.abc import Sequence
from dataclasses import asdict

from duckdb import DuckDBPyConnection

from tastedb.domain.errors import TasteError
from tastedb.privacy.audit import DISCLAIMER
from tastedb.privacy.checker import check
from tastedb.privacy.mode import Mode
from tastedb.warehouse import scripts
from tastedb.warehouse.records import Record
from tastedb.warehouse.scripts import Sql


def take(db: DuckDBPyConnection, source: str, relation: str, item_columns: Sequence[str]) -> None:
    """Add the rows of `relation` to those that `inspect` checks."""
    db.execute("CREATE TABLE IF NOT EXISTS given (user_id VARCHAR, item_id VARCHAR)")
    cells = [Sql(f"{column}::VARCHAR") for column in item_columns]
    for row, user in scripts.run(db, "privacy/take_rows", rows=Sql(relation), cells=cells):
        lack = "a user but no item" if user else "an item but no user"
        raise TasteError(f"{source}: data row {row} has {lack}; complete or remove it")


def inspect(db: DuckDBPyConnection, name: str, mode: Mode, max_risk: float) -> Record:
    if not (rows := scripts.scalar(db, "SELECT count(*) FROM given")):
        raise TasteError(f"{name} has no rows, so there is nothing to check.")
    verdict = check(db, "given", mode.k, mode.known)
    risk = verdict.exposed_users / verdict.users
    return {
        "release": name,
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
