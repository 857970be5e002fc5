"""What `show` prints."""

from collections.abc import Iterator

from rich.console import RenderableType

from tastedb.domain.methods import UNIQUE_METHODS
from tastedb.domain.words import counted, shortened
from tastedb.pipeline.graph import ON_REQUEST
from tastedb.present.numbers import decimal, whole
from tastedb.present.terminal import profile
from tastedb.present.terminal.status import behind_warning
from tastedb.present.terminal.widgets import heading, plain, table
from tastedb.present.user_summary import SCORES
from tastedb.warehouse.records import Record, credited


def render_user(summary: Record) -> Iterator[RenderableType]:
    yield plain(f"User {summary['user_id']}", "bold")
    yield from _unique(summary["unique"])
    yield from _representative(summary["representative"])
    yield from profile.render(summary["profile"])
    if behind := [family for family in summary["behind"] if family not in ON_REQUEST]:
        yield plain("")
        yield behind_warning(behind)
    elif not summary["unique"] and not summary["profile"]:
        yield plain("This user has no likes, and no plays that count as listens.")


def _unique(scopes: Record) -> Iterator[RenderableType]:
    if not scopes:
        return
    yield heading("Unique fingerprints (in brackets: the users who hold every item so far)")
    if all(found["users"] == 1 for found in scopes.values()):
        yield plain("Being singled out needs a crowd: with nobody else here, any one item does it.")
        return
    rows = [
        (*(("", "") if place else (scope, whole(found["items"]))), *cells)
        for scope, found in scopes.items()
        for place, cells in enumerate(_unique_rows(found))
    ]
    yield table(("scope", "items", "method", "fingerprint"), rows)


def _unique_rows(found: Record) -> Iterator[tuple[str, str]]:
    if not found["is_identifiable"]:
        others = counted(found["crowd"] - 1, "other user")
        yield "", f"None: all of these items are also held by {others}."
    for method in UNIQUE_METHODS:
        if steps := found["fingerprints"].get(method.name):
            mark = " (unproven)" if method.name == "minimum" and not found["is_proven"] else ""
            names = [f"{credited(step)} ({step['crowd']:,})" for step in steps]
            yield method.name + mark, " + ".join(shortened(names, 8))


def _representative(scopes: Record) -> Iterator[RenderableType]:
    for scope, methods in scopes.items():
        yield heading(f"Representative fingerprints: {scope}")
        rows = [
            (method, whole(found["k"]), *(decimal(found[score]) for score in SCORES), items)
            for method, found in methods.items()
            for items in [", ".join(f"{credited(i)} ({i['weight']:,})" for i in found["items"])]
        ]
        yield table(("method", "k", "accuracy", "recall", "genres", "items (weight)"), rows)
    if scopes:
        yield plain("Each item predicts as many of its nearest neighbours as its weight.", "dim")
