"""What `show` prints."""

from collections.abc import Iterator

from rich.console import RenderableType

from tastedb.domain.errors import UsageError
from tastedb.domain.methods import UNIQUE_METHODS
from tastedb.domain.words import counted, listing, shortened
from tastedb.pipeline.graph import ALWAYS, BY_DEFAULT
from tastedb.present.numbers import decimal, whole
from tastedb.present.terminal import profile
from tastedb.present.terminal.status import behind_warning
from tastedb.present.terminal.widgets import heading, labelled, plain, table
from tastedb.present.user_summary import SCORES
from tastedb.warehouse.records import Record, credited

MEASURES = ("mainstreaminess", "breadth")
SCORES_EXPLAINED = (
    "A weight is the number of other items that an item stands for. The scores are measured on the "
    "items that chose the fingerprint; representative_held_out compares the methods fairly."
)
ALONE = "Being singled out needs a crowd: with nobody else here, any one item does it."


def render_user(
    summary: Record, scope: str | None = None, is_full: bool = False
) -> Iterator[RenderableType]:
    """One screen about the main scope, or every method of `scope`, or with `is_full` everything."""
    if scope and scope not in summary["scopes"]:
        held = ", ".join(summary["scopes"]) or "none"
        raise UsageError(f"This user has nothing in a scope {scope!r}. Their scopes are: {held}.")
    yield plain(f"User {summary['user_id']}", "bold")
    if scope or is_full:
        for render, key in ((_unique, "unique"), (_representative, "representative")):
            yield from render({k: v for k, v in summary[key].items() if scope in (None, k)})
        yield from _measures({k: v for k, v in summary["scopes"].items() if scope in (None, k)})
        yield from profile.render(summary["profile"] if is_full else {})
    else:
        yield from _main_scope(summary)
        yield from profile.render_briefly(summary["profile"])
    shown = (ALWAYS, *BY_DEFAULT, *summary["scopes"])
    if behind := [family for family in summary["behind"] if family in shown]:
        yield behind_warning(behind)
    elif not summary["scopes"] and not summary["profile"]:
        yield plain("This user has no likes, and no plays that count as listens.")


def _main_scope(summary: Record) -> Iterator[RenderableType]:
    if not (name := summary["main_scope"]):
        return
    scope, found = summary["scopes"][name], summary["unique"].get(name)
    held = f"{scope['title'].capitalize()}: {scope['items']:,}"
    if found and found["users"] == 1:
        yield plain(f"{held}. {ALONE}")
        return
    facts = {}
    if found:
        steps = found["fingerprints"].get("minimum")
        facts["Singled out by"] = _names(steps) if steps else next(_unique_rows(found))[1]
    for picks in list(summary["representative"].get(name, {}).values())[:1]:
        facts["Summed up by"] = _names(picks["items"])
    facts["Taste"] = ", ".join(
        f"{measure} {decimal(scope[measure])}"
        for measure in MEASURES
        if scope.get(measure) is not None
    )
    yield plain(f"{held}, among {whole(found['users'])} users" if found else held)
    yield labelled(facts)


def _names(items: list[Record]) -> str:
    return listing(shortened(list(map(credited, items)), 5))


def _measures(scopes: Record) -> Iterator[RenderableType]:
    rows = [
        (name, *(decimal(scope[measure]) for measure in MEASURES))
        for name, scope in scopes.items()
        if MEASURES[0] in scope
    ]
    if rows:
        yield heading("Taste (how popular their items are, and how unlike each other)")
        yield table(("scope", *MEASURES), rows)


def _unique(scopes: Record) -> Iterator[RenderableType]:
    if not scopes:
        return
    yield heading("Unique fingerprints (in brackets: the users who hold every item so far)")
    if all(found["users"] == 1 for found in scopes.values()):
        yield plain(ALONE)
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
        yield "", f"nothing: all of these items are also held by {others}"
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
        yield plain(SCORES_EXPLAINED, "dim")
