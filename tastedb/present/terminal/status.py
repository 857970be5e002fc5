"""What `status` prints."""

from collections.abc import Iterator

from rich.console import RenderableType

from tastedb.domain.methods import UNIQUE_METHODS
from tastedb.domain.words import counted
from tastedb.pipeline.graph import ON_REQUEST
from tastedb.present.numbers import decimal, percent, whole
from tastedb.present.terminal.widgets import heading, plain, table
from tastedb.warehouse.records import Record


def render_headline(status: Record, scope: str) -> Iterator[RenderableType]:
    """The size of the warehouse, and one scope's figures."""
    yield _totals(status)
    for found in (row for row in status["scopes"] if row["scope"] == scope):
        share = percent(found["identifiable"] / found["users"])
        size = decimal(found["mean_minimum_size"], 1)
        yield plain(f"In {scope}, {share} of users can be singled out, by {size} items on average.")


def _totals(status: Record) -> RenderableType:
    nouns = ("load", "user", "item", "like", "listen")
    return plain(", ".join(counted(status[f"{noun}s"], noun) for noun in nouns) + ".")


def render_status(status: Record) -> Iterator[RenderableType]:
    yield plain(f"{status['path']} ({status['bytes'] / 1e6:,.1f} MB)", "bold")
    yield _totals(status)
    coverage = {
        "like_genre_share": "likes have a genre",
        "genre_share": "listens have a genre",
        "album_share": "listens have an album",
    }
    if shares := [
        f"{percent(status[k])} of {v}" for k, v in coverage.items() if status[k] is not None
    ]:
        yield plain(", ".join(shares) + ".")
    if status["scopes"]:
        yield heading("Who can be singled out, and the mean size of their fingerprints")
        columns = ("scope", "users", "identifiable", "share", *(m.name for m in UNIQUE_METHODS))
        yield table(columns, map(_scope_row, status["scopes"]))
    yield plain("")
    if unproven := sum(scope["unproven"] for scope in status["scopes"]):
        yield plain(f"Minimum fingerprints not proven smallest: {unproven:,}.")
    for note in dict.fromkeys(note["note"] for note in status["notes"]):
        scopes = ", ".join(n["scope"] for n in status["notes"] if n["note"] == note)
        yield plain(f"{scopes}: {note}".removeprefix(": "), "dim")
    yield behind_warning(status["behind"]) if status["behind"] else plain("Results are up to date.")


def _scope_row(scope: Record) -> list[object]:
    users, identifiable = scope["users"], scope["identifiable"]
    sizes = [decimal(scope.get(f"mean_{method.name}_size")) for method in UNIQUE_METHODS]
    return [
        scope["scope"],
        whole(users),
        whole(identifiable),
        percent(identifiable / users),
        *sizes,
    ]


def behind_warning(behind: list[str]) -> RenderableType:
    is_usual = any(family not in ON_REQUEST for family in behind)
    only = "" if is_usual else "".join(f" --only {family}" for family in behind)
    return plain(
        f"Behind the loaded facts: {', '.join(behind)}. Run `tastedb refresh{only}`.", "yellow"
    )
