"""What singles one user out, as data and for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tastedb.domain.scopes import SCOPES
from tastedb.domain.words import counted
from tastedb.present.terminal.widgets import Count, heading, plain, table
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, credited, grouped, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from rich.console import RenderableType

METHODS = ("minimum", "greedy", "random")
SHOWN_ITEMS = 8


def describe(db: DuckDBPyConnection, user_id: str) -> Record:
    """For each of the user's scopes, their identifiability and fingerprints."""
    own = f"WHERE user_id = {literal(user_id)}"
    steps = grouped(
        records(db, f"SELECT * EXCLUDE user_id FROM unique_fingerprints {own} ORDER BY position"),
        "scope",
    )
    scopes = grouped(
        records(
            db,
            f"SELECT * EXCLUDE user_id FROM identifiability {own}",
        ),
        "scope",
    )
    users = dict(db.sql("SELECT scope, count(*) FROM tastedb_core.crowds GROUP BY 1").fetchall())
    return {
        scope: row | {"users": users[scope], "fingerprints": dict(grouped(steps[scope], "method"))}
        for scope in SCOPES
        for row in scopes[scope]
    }


def render(scopes: Record) -> Iterator[RenderableType]:
    if not scopes:
        return
    yield heading("Unique fingerprints (in brackets: the users who hold every item so far)")
    if all(found["users"] == 1 for found in scopes.values()):
        yield plain("Being singled out needs a crowd: with nobody else here, any one item does it.")
        return
    rows = []
    for scope, found in scopes.items():
        first = scope, Count(found["items"])
        if not found["is_identifiable"]:
            others = counted(found["crowd"] - 1, "other user")
            rows.append((*first, "", f"None: all of these items are also held by {others}."))
        for method in METHODS if found["is_identifiable"] else ():
            is_unproven = method == "minimum" and not found["is_proven"]
            name = "minimum (unproven)" if is_unproven else method
            rows.append((*first, name, _trail(found["fingerprints"][method])))
            first = "", None  # type: ignore[assignment]
    yield table(("scope", "items", "method", "fingerprint"), rows)


def _trail(steps: list[Record]) -> str:
    named = [f"{credited(step)} ({step['crowd']:,})" for step in steps]
    if len(named) > SHOWN_ITEMS:
        named[SHOWN_ITEMS - 1 :] = [f"{len(named) - SHOWN_ITEMS + 1} more"]
    return " + ".join(named)
