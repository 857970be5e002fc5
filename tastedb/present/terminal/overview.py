"""What `status` and `show` tell, as data and for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from tastedb.domain.errors import TasteError
from tastedb.domain.scopes import SCOPES
from tastedb.domain.words import counted
from tastedb.pipeline.graph import ON_REQUEST
from tastedb.present.terminal import profile, representative, unique
from tastedb.present.terminal.widgets import Count, heading, plain, table
from tastedb.warehouse.quoting import literal
from tastedb.warehouse.records import Record, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from rich.console import RenderableType

SECTIONS = {"unique": unique, "representative": representative, "profile": profile}

TOTALS = """
SELECT
    (SELECT format_version FROM tastedb_raw.meta) AS format_version,
    (SELECT count(*) FROM loads) AS loads,
    (SELECT count(*) FROM users) AS users,
    (SELECT count(*) FROM items) AS items,
    (SELECT count(*) FROM tastedb_core.likes) AS likes,
    coverage.*
FROM coverage
"""
SCOPE_TOTALS = """
SELECT
    scope,
    count(*) AS users,
    count_if(is_identifiable) AS identifiable,
    avg(greedy_size) AS mean_greedy_size,
    avg(random_size) AS mean_random_size,
    avg(minimum_size) AS mean_minimum_size,
    count(*) FILTER (NOT is_proven) AS unproven
FROM tastedb_core.identifiability
GROUP BY scope
"""
NOTES = (
    "SELECT DISTINCT scope, note FROM tastedb_core.ledger_builds WHERE note NOT NULL ORDER BY ALL"
)


def status(db: DuckDBPyConnection) -> Record:
    return records(db, TOTALS)[0] | {
        "scopes": sorted(records(db, SCOPE_TOTALS), key=lambda row: SCOPES.index(row["scope"])),
        "behind": _behind(db),
        "notes": records(db, NOTES),
    }


def portrait(db: DuckDBPyConnection, user_id: str) -> Record:
    own = f"WHERE user_id = {literal(user_id)}"
    if not records(db, f"FROM tastedb_raw.users {own}"):
        raise TasteError(f"There is no user {user_id!r}. `tastedb sql 'FROM users'` lists them.")
    sections = {name: section.describe(db, user_id) for name, section in SECTIONS.items()}
    return {"user_id": user_id, "behind": _behind(db)} | sections


def _behind(db: DuckDBPyConnection) -> list[str]:
    return [row["family"] for row in records(db, "FROM freshness WHERE is_behind ORDER BY family")]


def render_status(status: Record) -> Iterator[RenderableType]:
    yield plain(f"{status['path']} ({status['bytes'] / 1e6:,.1f} MB)", "bold")
    nouns = ("load", "user", "item", "like", "listen")
    yield plain(", ".join(counted(status[f"{noun}s"], noun) for noun in nouns) + ".")
    coverage = {
        "like_genre_share": "likes have a genre",
        "genre_share": "listens have a genre",
        "album_share": "listens have an album",
    }
    if shares := [f"{status[k]:.0%} of {v}" for k, v in coverage.items() if status[k] is not None]:
        yield plain(", ".join(shares) + ".")
    if status["scopes"]:
        yield heading("Who can be singled out, and the mean size of their fingerprints")
        columns = ("scope", "users", "identifiable", "share", "minimum", "greedy", "random")
        yield table(columns, map(_scope_row, status["scopes"]))
    yield plain("")
    if unproven := sum(scope["unproven"] for scope in status["scopes"]):
        yield plain(f"Minimum fingerprints not proven smallest: {unproven:,}.")
    for note in dict.fromkeys(note["note"] for note in status["notes"]):
        scopes = ", ".join(n["scope"] for n in status["notes"] if n["note"] == note)
        yield plain(f"{scopes}: {note}".removeprefix(": "), "dim")
    yield _warning(status["behind"]) if status["behind"] else plain("Results are up to date.")


def _scope_row(scope: Record) -> list[object]:
    share = profile.Percent(scope["identifiable"] / scope["users"])
    sizes = [scope[f"mean_{method}_size"] for method in unique.METHODS]
    rounded = [size and Decimal(f"{size:.2f}") for size in sizes]
    return [scope["scope"], Count(scope["users"]), Count(scope["identifiable"]), share, *rounded]


def render_portrait(portrait: Record) -> Iterator[RenderableType]:
    yield plain(f"User {portrait['user_id']}", "bold")
    for name, section in SECTIONS.items():
        yield from section.render(portrait[name])
    if behind := [family for family in portrait["behind"] if family not in ON_REQUEST]:
        yield plain("")
        yield _warning(behind)
    elif not any(portrait[name] for name in SECTIONS):
        yield plain("This user has no likes, and no plays that count as listens.")


def _warning(behind: list[str]) -> RenderableType:
    is_usual = any(family not in ON_REQUEST for family in behind)
    only = "" if is_usual else "".join(f" --only {family}" for family in behind)
    return plain(
        f"Behind the loaded facts: {', '.join(behind)}. Run `tastedb refresh{only}`.", "yellow"
    )
